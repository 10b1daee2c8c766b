use typeshade_compiler::CheckOptions;

use super::fixture::{Fixture, with};
use crate::{import_fixes, imports_after_move};

const LIBRARY: &str = "\n//- /lib/noise.shade.ts\nexport function noise() { return 1.; }\nexport const K = 1;\nexport interface P { x: f32 }";

fn fixes(fixture: &Fixture) -> Vec<typeshade_diagnostics::Fix<typeshade_diagnostics::Location>> {
    let findings = fixture.project.findings(fixture.file, &CheckOptions::default());
    findings.iter().flat_map(|finding| import_fixes(&fixture.project, finding)).collect()
}

#[track_caller]
fn fixed(before: &str, after: &str) {
    with(&format!("{before}{LIBRARY}"), |fixture| {
        fixture.apply(&fixes(fixture)[0].edits);
        fixture.assert_texts(after);
        assert_eq!(fixture.errors(), [""; 0]);
    });
}

#[test]
fn a_new_import_has_the_style_of_its_file() {
    fixed(
        "'use typeshade' // why\nconst a = K",
        "'use typeshade' // why\n\nimport { K } from './lib/noise.shade.ts'\nconst a = K",
    );
    fixed(
        "import type { P } from './lib/noise.shade.js';\nfunction f(p: P) { return hash32(1); }",
        "import type { P } from './lib/noise.shade.js';\nimport { hash32 } from 'typeshade/random';\nfunction f(p: P) { return hash32(1); }",
    );
    fixed(
        "import type { P } from './lib/noise.shade';\nconst a = K;",
        "import type { P } from './lib/noise.shade';\nimport { K } from './lib/noise.shade';\nconst a = K;",
    );
}

#[test]
fn a_name_joins_the_import_of_its_file() {
    fixed(
        "import { K } from './lib/noise.shade';\nfunction f() { return noise(); }",
        "import { K, noise } from './lib/noise.shade';\nfunction f() { return noise(); }",
    );
    fixed(
        "import {\n  K as L,\n} from './lib/noise.shade';\nfunction f(p: P) {}",
        "import {\n  K as L,\n  P,\n} from './lib/noise.shade';\nfunction f(p: P) {}",
    );
}

#[test]
fn each_source_is_offered() {
    let titles = |source: &str| with(source, |it| fixes(it).into_iter().map(|fix| fix.title).collect::<Vec<_>>());
    let others = "
//- /app/all.shade.ts
export * from 'fog';
export * from '../lib/noise.shade';
//- /node_modules/fog/package.json
{ \"exports\": \"./fog.shade.ts\" }
//- /node_modules/fog/fog.shade.ts
export const FOG = 1;";
    assert_eq!(
        titles(&format!("//- /app/main.shade.ts\nconst a = K;\nconst b = FOG;{LIBRARY}{others}")),
        [
            "Import `K` from \"./all.shade\"",
            "Import `K` from \"../lib/noise.shade\"",
            "Import `FOG` from \"./all.shade\"",
            "Import `FOG` from \"fog\""
        ]
    );
    assert_eq!(titles(&format!("function f(v: vec2, k: K) {{ return v.noise; }}{LIBRARY}")), [""; 0]);
}

#[track_caller]
fn moved(moves: &[(&str, &str)], before: &str, after: &str) {
    let moves: Vec<_> = moves.iter().map(|&(from, to)| (from.into(), to.into())).collect();
    with(before, |fixture| {
        fixture.apply(&imports_after_move(&fixture.project, &moves));
        fixture.assert_texts(after);
    });
}

#[test]
fn moves_update_both_sides() {
    let project = |main: [&str; 2], a: [&str; 2]| {
        format!(
            "import {{ a }} from '{}';\nexport * from \"{}\";\nimport {{ hash32 }} from 'typeshade/random';
//- /lib/a.shade.ts\nimport {{ b }} from '{}';\nimport {{ c }} from '{}';\nexport const a = 1;
//- /lib/b.shade.ts\nexport const b = 1;\n//- /c.shade.ts\nexport const c = 1;",
            main[0], main[1], a[0], a[1]
        )
    };
    let before = project(["./lib/a.shade", "./lib/a.shade.js"], ["./b.shade.ts", "../c.shade.ts"]);
    let after = project(["./it\\'s.shade", "./it's.shade.js"], ["./lib/b.shade.ts", "./c.shade.ts"]);
    moved(&[("/lib/a.shade.ts", "/it's.shade.ts")], &before, &after);
    let after = project(["./x/y/a.shade", "./x/y/a.shade.js"], ["./b.shade.ts", "../../c.shade.ts"]);
    moved(&[("/lib", "/x/y")], &before, &after);
    moved(&[("/li", "/x")], &before, &before);
}
