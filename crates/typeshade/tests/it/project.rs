//! The embeddable compiler: finding imports, following changes, settings, and what is computed again.

mod packages;

use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};

use typeshade_compiler::{
    BuildError, BuildOptions, CheckOptions, FileId, GpuTier, MemoryFiles, Project, Severity, Target,
};
use typeshade_sema::Database;

use crate::support::{MAIN, check, check_files, check_portable, with_directive};

const ONE: &str = "export function one(): f32 { return 1.; }";
const USES_ONE: &str = "import { one } from \"./lib.shade.ts\"; export function two(): f32 { return one() * 2.; }";
const COLLIDES: &str = "export function last(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { out[0] = xs[i]; }
}";

/// Files in memory and a project over them. Each `*.shade.ts` gets the directive.
struct Fixture {
    files: Arc<MemoryFiles>,
    project: Project,
}

impl Fixture {
    fn new(texts: &[(&str, &str)]) -> Self {
        let files = Arc::new(MemoryFiles::default());
        let mut fixture = Self { project: Project::new(files.clone()), files };
        texts.iter().for_each(|(path, text)| fixture.save(path, text));
        fixture
    }

    fn save(&mut self, path: &str, text: &str) {
        self.files.write(path, if path.ends_with(".shade.ts") { with_directive(text) } else { text.to_owned() });
        self.project.refresh(&[path]);
    }

    fn delete(&mut self, path: &str) {
        self.files.remove(path);
        self.project.refresh(&[path]);
    }

    fn edit(&mut self, path: &str, text: &str) -> FileId {
        self.project.set_text(path, with_directive(text))
    }

    /// Each error and warning of a root, as `file: severity rule`.
    fn problems(&mut self, root: &str) -> Vec<String> {
        let root = self.project.load(root).unwrap();
        let findings = self.project.check(&[root], &CheckOptions::default()).findings;
        let problems = findings.iter().filter(|it| it.severity <= Severity::Warning);
        let name = |file| self.project.path(file).file_name().unwrap().display();
        problems.map(|it| format!("{}: {} {}", name(it.at.file), it.severity.name(), it.rule.name())).collect()
    }

    /// The path that a specifier in `importer` leads to, or the message that says why there is none.
    fn resolve(&mut self, importer: &str, specifier: &str) -> String {
        let file = self.edit(importer, &format!("export * from {specifier:?};"));
        let outcome = self.project.imports(file)[specifier].clone();
        outcome.map_or_else(|message| message, |file| self.project.path(file).display().to_string().replace('\\', "/"))
    }
}

#[test]
fn relative_specifiers_get_their_ending() {
    let mut fixture = Fixture::new(&[("lib/fog.shade.ts", ONE), ("lib/index.shade.ts", ONE), ("host.ts", ONE)]);
    for specifier in ["../lib/fog.shade.ts", "../lib/fog.shade.js", "./../lib/fog.shade.mjs", "../lib/fog.shade"] {
        assert_eq!(fixture.resolve("app/a.shade.ts", specifier), "/lib/fog.shade.ts");
    }
    let answers =
        ["./lib", "./fog.shade.ts", "./host", "#fog", "/lib/fog.shade.ts", "fog.shade.ts", "@fog", "typeshade/x"]
            .map(|specifier| fixture.resolve(MAIN, specifier));
    insta::assert_snapshot!(answers.join("\n"), @r#"
    cannot find `./lib`: there is no file `lib.ts`; did you mean `./lib/index.shade.ts`?
    cannot find `./fog.shade.ts`
    `./host` is no shader: it does not start with `"use typeshade"`
    no `package.json` above this file has `imports` that could name `#fog`
    `/lib/fog.shade.ts` is neither a package name nor a path that starts with `./` or `../`
    no package `fog.shade.ts` is installed; a file beside this one is `./fog.shade.ts`
    `@fog` is neither a package name nor a path that starts with `./` or `../`, and no `paths` of a `tsconfig.json` match it
    `typeshade/x` is not one of the built-in modules, `typeshade/random` and `typeshade/algorithms`
    "#);
}

#[test]
fn an_import_follows_its_file_through_life() {
    let mut fixture = Fixture::new(&[(MAIN, USES_ONE)]);
    let refused = ["main.shade.ts: error import"];
    assert_eq!(fixture.problems(MAIN), refused);

    fixture.edit("lib.shade.ts", ONE);
    assert_eq!(fixture.problems(MAIN), [""; 0], "unsaved text is a file");
    fixture.project.set_text("lib.shade.ts", ONE);
    assert_eq!(fixture.problems(MAIN), refused, "it has lost the directive");
    fixture.project.close("lib.shade.ts");
    assert_eq!(fixture.problems(MAIN), refused, "it was never saved");

    fixture.save("lib.shade.ts", &ONE.replace("1.", "missing"));
    assert_eq!(fixture.problems(MAIN), ["lib.shade.ts: error unknown-name"]);
    fixture.edit("lib.shade.ts", ONE);
    fixture.save("lib.shade.ts", "");
    assert_eq!(fixture.problems(MAIN), [""; 0], "unsaved text hides what is saved");
    fixture.project.close("lib.shade.ts");
    assert_eq!(fixture.problems(MAIN), refused, "the saved file exports nothing");

    fixture.save("lib.shade.ts", ONE);
    assert_eq!(fixture.problems(MAIN), [""; 0]);
    fixture.delete("lib.shade.ts");
    assert_eq!(fixture.problems(MAIN), refused);
}

#[test]
fn a_shared_import_reports_once_and_in_order() {
    let broken = ONE.replace("1.", "missing");
    let names: Vec<String> = (0..12).rev().map(|n| format!("user{n:02}.shade.ts")).collect();
    let mut fixture = Fixture::new(&[("lib.shade.ts", &broken)]);
    names.iter().for_each(|name| fixture.save(name, &USES_ONE.replace("2.", "absent")));
    let roots: Vec<FileId> = fixture.project.load_all(&names).into_iter().flatten().collect();
    let report = fixture.project.check(&roots, &CheckOptions::default());
    let errors: Vec<FileId> = report.findings.iter().filter(|it| it.is_error()).map(|it| it.at.file).collect();
    assert_eq!((report.files.len(), &errors), (13, &report.files));
    assert!(errors.is_sorted_by_key(|&file| fixture.project.path(file)));
    assert_eq!(fixture.project.importers(errors[0]), roots);
}

#[test]
fn a_package_gives_no_advice() {
    let idle = "export function one(): f32 { const idle = 2.; return 1.; }";
    assert_eq!(check(idle).finding("unused").severity, Severity::Hint);
    let checked = check_files(&[
        (MAIN, &with_directive(&USES_ONE.replace("./lib", "kit/lib"))),
        ("node_modules/kit/package.json", "{}"),
        ("node_modules/kit/lib.shade.ts", &with_directive(idle)),
    ]);
    assert_eq!(checked.render(), "");
}

#[test]
fn the_nearest_settings_apply_and_reload() {
    let mut fixture = Fixture::new(&[("app/main.shade.ts", COLLIDES)]);
    let mut after = |path: &str, settings: &str| {
        fixture.save(path, settings);
        fixture.problems("app/main.shade.ts").join(", ").replace("main.shade.ts: ", "")
    };
    assert_eq!(after("typeshade.toml", ""), "warning write-own-element");
    assert_eq!(after("typeshade.toml", "[rules]\nTS8070 = 'error'"), "error write-own-element");
    assert_eq!(after("typeshade.toml", "[rules]\nwrite-own-element = 'off'\nTS8070 = 'error'"), "");
    assert_eq!(after("app/typeshade.toml", "require-tier = 'webgpu'"), "error require-tier, warning write-own-element");

    let root = fixture.project.load("app/main.shade.ts").unwrap();
    assert!(fixture.project.build(root, &BuildOptions::default()).is_ok(), "a gate stops no build");
    fixture.delete("app/typeshade.toml");
    assert_eq!(fixture.problems("app/main.shade.ts"), [""; 0]);
}

#[test]
fn broken_settings_say_where_and_why() {
    let mut fixture = Fixture::new(&[]);
    let errors = [
        "\nrequire_tier = 'webgpu'",
        "objects = 'value'",
        "exclude = 'old'",
        "exclude = ['a', '[z-a]']",
        "[rules]\nunsued = 'off'",
        "[rules]\ntype-mismatch = 'off'",
        "[rules]\nunused = 'warn'",
        "objects = ",
    ]
    .map(|settings| {
        fixture.save("typeshade.toml", settings);
        let error = fixture.project.config_at(Path::new("/main.shade.ts")).error.clone().unwrap();
        format!("{}:{}: {}", error.position.line + 1, error.position.column + 1, error.message)
    });
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn an_ignore_comment_silences_the_next_line() {
    let with = |comment: &str| check(&COLLIDES.replace("  for", &format!("{comment}\n  for"))).rules();
    for comment in [
        "// typeshade-ignore write-own-element",
        "\t//typeshade-ignore no-sync, TS8070: the last one wins",
        "// typeshade-ignore write-own-element -- on purpose\r\n// More about it.",
    ] {
        assert_eq!(with(comment), [""; 0], "{comment}");
    }
    for comment in [
        "// typeshade-ignore",
        "// typeshade-ignore no-sync: not write-own-element",
        "// typeshade-ignore write-own-element\nconst n = 1;",
    ] {
        assert_eq!(with(comment), ["write-own-element"], "{comment}");
    }
    assert_eq!(check("\n// typeshade-ignore unknown-name\nexport const A: f32 = b;").rules(), ["unknown-name"]);
}

#[test]
fn a_required_tier_spares_plain_functions() {
    let sum = "export function sum(xs: array<f32>): f32 { let s: f32 = 0.; for (const x of xs) { s += x; } return s; }";
    let checked = check_portable(&format!("{ONE}\n{sum}"));
    let errors = |tier| {
        let options = CheckOptions { require_tier: Some(tier), ..CheckOptions::default() };
        checked.project.findings(checked.root, &options).into_iter().map(|it| it.message).collect::<Vec<_>>()
    };
    assert_eq!(errors(GpuTier::WebGpu), [""; 0]);
    assert!(matches!(&errors(GpuTier::WebGl2)[..], [only] if only.starts_with("`sum` cannot run on WebGL2: ")));
}

#[test]
fn generated_code_is_the_build_and_maps_back() {
    let source = with_directive(&format!("{ONE}\nexport function half(x: f32): f32 {{ return x * 0.5; }}"));
    let checked = check(&source);
    let code = |offset| checked.project.generated_code(checked.root, offset, &BuildOptions::default()).unwrap();
    assert_eq!(code(None).unwrap().text, checked.build(Target::Wgsl));
    assert_eq!(code(Some(1)), None);

    let half = code(source.find("0.5").map(|at| at as u32)).unwrap();
    assert!(half.text.contains("fn half(") && !half.text.contains("fn one("), "{}", half.text);
    let statement = half.mappings.iter().find(|it| it.generated.slice(&half.text).starts_with("return")).unwrap();
    assert!(checked.text(statement.source).contains("x * 0.5"));
}

#[test]
fn outputs_are_laid_out_as_their_sources() {
    let paths = ["src/a/x.shade.ts", "src/b/x.shade.ts", "src/bad.shade.ts", "src/a/x.ts"];
    let mut fixture = Fixture::new(&paths.map(|path| (path, if path.contains("bad") { "let" } else { ONE })));
    let roots: Vec<FileId> = paths.iter().map(|path| fixture.project.load(path).unwrap()).collect();
    let options = BuildOptions { target: Target::Reflect, ..BuildOptions::default() };
    let built = fixture.project.build_all(&roots[..3], &options).unwrap();
    assert_eq!(built.outputs.iter().map(|it| &it.path).collect::<Vec<_>>(), ["a/x.json", "b/x.json"].map(Path::new));
    assert!(!built.errors.is_empty() && built.errors.iter().all(|error| error.at.file == roots[2]));

    fixture.edit("src/a/x.ts", ONE);
    let clash = fixture.project.build_all(&roots, &options);
    assert!(matches!(clash, Err(BuildError::Refused(why)) if why.contains("would both become")));
}

#[test]
fn a_panic_costs_one_file() {
    let files = MemoryFiles::new([("a.shade.ts", with_directive(ONE)), ("b.shade.ts", with_directive(COLLIDES))]);
    let is_armed = Mutex::new(true);
    let db = Database::for_editor(Some(Box::new(move |_| {
        if std::mem::take(&mut *is_armed.lock().unwrap()) {
            std::panic::resume_unwind(Box::new("a planted fault"));
        }
    })));
    let mut project = Project::with_database(Arc::new(files), db);
    let roots = ["a.shade.ts", "b.shade.ts"].map(|path| project.load(path).unwrap());
    let failure = &project.findings(roots[0], &CheckOptions::default())[0];
    assert_eq!((failure.rule.name(), failure.at.file), ("internal-error", roots[0]));
    assert!(failure.message.ends_with("a planted fault"));
    assert_eq!(project.findings(roots[1], &CheckOptions::default())[0].rule.name(), "write-own-element");
}

#[test]
fn an_edit_cancels_a_snapshot() {
    let mut fixture = Fixture::new(&[(MAIN, ONE)]);
    let root = fixture.project.load(MAIN).unwrap();
    let snapshot = fixture.project.snapshot();
    let (started, has_started) = mpsc::channel();
    let worker = std::thread::spawn(move || {
        snapshot.cancellable(|snapshot| {
            loop {
                assert_eq!(snapshot.findings(root, &CheckOptions::default()), []);
                _ = started.send(());
            }
        })
    });
    has_started.recv().unwrap();
    fixture.edit(MAIN, COLLIDES);
    assert!(worker.join().unwrap().is_err());
    assert_eq!(fixture.problems(MAIN), ["main.shade.ts: warning write-own-element"]);
}
