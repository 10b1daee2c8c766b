//! Code from the releases in which an assignment copied its object.

use serde_json::json;
use typeshade_compiler::{Severity, apply_edits};

use crate::support::{Checked, MAIN, Sandbox, check, check_files, with_directive};

const MARKED: &str = "export function clear(@inout weights: array<f32, 2>) { weights[0] = 0; }";

/// It gives 1 if `bumped` is a copy, and 2 if it is a second name.
const SHARING: &str = "export function f(): f32 {
  const weights: array<f32, 2> = [1, 1];
  let bumped = weights;
  bumped[1] += 1;
  return bumped[1] > 0 ? weights[1] : 0;
}";

fn severities(checked: &Checked) -> Vec<Severity> {
    checked.findings.iter().filter(|it| it.rule.name() == "shared-object").map(|it| it.severity).collect()
}

#[test]
fn a_mark_on_an_object_makes_the_note_an_error() {
    for (other, severity) in [
        ("", Severity::Info),
        (MARKED, Severity::Error),
        ("export function zero(@out p: array<f32, 1>) { p = [0]; }", Severity::Error),
        ("export function clear(p: Ref<array<f32, 1>>) { p[0] = 0; }", Severity::Error),
        ("export function twice(@inout x: f32) { x *= 2; }", Severity::Info),
        ("export function k(@inout xs: array<f32>) { xs.fill(1); }", Severity::Info),
    ] {
        let checked = check(&format!("{other}\n{SHARING}"));
        assert_eq!(severities(&checked), [severity], "{other}");
        assert_eq!(checked.project.clean_analysis(checked.root).is_err(), severity == Severity::Error);
    }
    assert_eq!(check(&format!("{MARKED}\n{SHARING}")).finding("shared-object").rule.code(), "TS8099");
}

#[test]
fn the_mark_and_the_write_may_be_in_two_files() {
    let importing =
        |name: &str, code: &str| with_directive(&format!("export {{ {name} }} from './lib.shade.ts'; {code}"));
    for (main, library) in [(importing("clear", SHARING), MARKED), (importing("f", MARKED), SHARING)] {
        let checked = check_files(&[(MAIN, &main), ("lib.shade.ts", &with_directive(library))]);
        assert_eq!(severities(&checked), [Severity::Error], "{}", checked.render());
    }
}

#[test]
fn so_does_a_package_that_is_not_ours() {
    let ours = include_str!("../../../../runtime/package.json");
    let other = r#"{ "name": "typeshade", "exports": { ".": "./index.js" } }"#;
    for (manifest, installed, severity) in [
        (r#"{ "devDependencies": { "typeshade": "^0.1.0" } }"#, Some(other), Severity::Error),
        (r#"{ "dependencies": { "typeshade": "^0.1.0" } }"#, None, Severity::Error),
        (r#"{ "dependencies": { "typeshade": "^0.1.0" } }"#, Some(ours), Severity::Info),
        (r#"{ "dependencies": { "typeshade": "file:typeshade-0.1.0.tgz" } }"#, None, Severity::Info),
        (r#"{ "dependencies": { "vite": "8" } }"#, Some(other), Severity::Info),
        ("{ broken", None, Severity::Info),
    ] {
        let source = with_directive(SHARING);
        let mut files =
            vec![("app/src/a.shade.ts", &*source), ("app/package.json", manifest), ("app/src/typeshade.toml", "")];
        files.extend(installed.map(|text| ("node_modules/typeshade/package.json", text)));
        assert_eq!(severities(&check_files(&files)), [severity], "{manifest}");
    }
}

#[test]
fn a_write_that_is_stored_back_at_once_means_the_same_either_way() {
    for (body, is_noted) in [
        ("p.n += 1; ps[i] = p;", false),
        ("if (p.n > 0) p.n += 1; else continue; ps[i] = p;", false),
        ("for (let j = 0; j < 2; j++) p.n += ps[j].other; ps[i] = p;", false),
        ("p.n += 1; if (p.n > 5) ps[i] = p;", true),
        ("p.n += 1; if (p.n > 5) continue; ps[i] = p;", true),
        ("p.n += 1; if (p.n > 5) return; ps[i] = p;", true),
        ("p.n += 1; p.other = p.n - ps[i].n; ps[i] = p;", true),
        ("p.n += 1; ps[i] = p; p.n += 1;", true),
    ] {
        let checked = check(&format!(
            "interface P {{ n: f32; other: f32 }}
             export function f(ps: array<P, 2>) {{ for (let i = 0; i < 2; i++) {{ let p = ps[i]; {body} }} }}"
        ));
        assert_eq!(severities(checked.assert_clean()).len(), usize::from(is_noted), "{body}");
    }
}

#[test]
fn each_fix_settles_the_meaning() {
    let source = with_directive(&format!("{MARKED}\n{SHARING}"));
    let before = check(&source);
    let result = |fix: &typeshade_diagnostics::Fix<_>| {
        let text = apply_edits(before.project.lines(before.root), &fix.edits);
        let settings = fix.setting.as_ref().map(|it| (it.path.to_str().unwrap(), it.line.as_str()));
        let after = check_files(&[(MAIN, &*text)].into_iter().chain(settings).collect::<Vec<_>>());
        assert_eq!(severities(after.assert_clean()), []);
        after.run_cpu("f", json!({})).result.unwrap()
    };
    let results: Vec<_> = before.finding("shared-object").fixes.iter().map(result).collect();
    assert_eq!(results, [1.0, 2.0, 1.0, 2.0], "{}", before.render());
    insta::assert_snapshot!(before.render());
}

#[test]
fn a_setting_is_an_edit_of_the_projects_file() {
    let sandbox = Sandbox::new(&[("package.json", "{}"), ("src/a.shade.ts", &with_directive(SHARING))]);
    let report = sandbox.run(&["check", "--format", "json"]).json();
    let edit = &report["diagnostics"][0]["fixes"][2]["edits"][0];
    assert_eq!((&edit["file"], &edit["line"]), (&json!("typeshade.toml"), &json!(1)), "{report}");
    assert_eq!(edit["text"], "objects = \"values\"\n");
}

#[test]
fn fix_leaves_the_marks_until_objects_is_chosen() {
    let source = with_directive(MARKED);
    let sandbox = Sandbox::new(&[("a.shade.ts", &source)]);
    sandbox.run(&["check", "--fix"]);
    assert_eq!(sandbox.read("a.shade.ts"), source);
    sandbox.write("typeshade.toml", "objects = \"references\"");
    sandbox.run(&["check", "--fix"]);
    assert_eq!(sandbox.read("a.shade.ts"), source.replace("@inout ", ""));
}

#[test]
fn a_kernel_functions_array_may_be_marked() {
    assert_eq!(check("export function k(@inout xs: array<f32>) { xs.fill(1); }").render(), "");
}

#[test]
fn ref_is_a_withdrawn_spelling_of_inout() {
    let source = "function twice(level: Ref<f32>) { level *= 2; }
        export function f(x: f32): f32 { const v = array(x, x); twice(ref(v[1])); return v[1]; }";
    let checked = check(source);
    assert_eq!(checked.assert_clean().finding("old-spelling").message, "`Ref<T>` is a withdrawn spelling");
    for outcome in [Some(checked.run_cpu("f", json!({ "x": 3 }))), checked.run_gpu("f", json!({ "x": 3 }))] {
        assert!(outcome.is_none_or(|it| it.result == Some(json!(6.0))));
    }
    assert!(checked.fixed("old-spelling").contains("v[1] = twice(v[1]);"));
    assert_eq!(check(&source.replace("ref(v[1])", "ref(2)")).rules(), ["reference"]);
    let own = "function ref(p: array<f32, 1>): array<f32, 1> { return [p[0] + 1]; }
        function first(p: array<f32, 1>): f32 { return p[0]; }
        export function f(): f32 { return first(ref([1])); }";
    assert_eq!(check(own).assert_clean().run_cpu("f", json!({})).result, Some(json!(2.0)));
}
