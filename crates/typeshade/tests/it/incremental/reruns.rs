//! Which queries an edit runs again.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use typeshade_compiler::{CheckOptions, Database, FileId, MemoryFiles, Project};
use typeshade_query::Host;

use crate::support::with_directive;

type Runs = BTreeMap<&'static str, usize>;

struct Editor {
    project: Project,
    runs: Arc<Mutex<Runs>>,
}

impl Editor {
    fn new() -> Self {
        let runs = Arc::new(Mutex::new(Runs::new()));
        let log = runs.clone();
        let db = Database::for_editor(Some(Box::new(move |name| *log.lock().unwrap().entry(name).or_default() += 1)));
        Self { project: Project::with_database(Arc::new(MemoryFiles::default()), db), runs }
    }

    fn set(&mut self, name: &str, text: &str) -> FileId {
        self.project.set_text(format!("{name}.shade.ts"), with_directive(text))
    }

    /// What it takes to get the findings of these files.
    fn runs(&self, files: &[FileId]) -> Runs {
        files.iter().for_each(|&file| _ = self.project.findings(file, &CheckOptions::default()));
        std::mem::take(&mut self.runs.lock().unwrap())
    }
}

/// Each section has a constant, a helper, a kernel function, and a part of a fragment entry that reads a uniform.
fn sections(count: usize) -> String {
    let section = |n: usize| {
        format!(
            "const GAIN{n}: f32 = 2.;
function helper{n}(x: f32): f32 {{ return shared(x) * GAIN{n}; }}
export function scale{n}(xs: array<f32>) {{ for (let i: u32 = 0; i < xs.length; i++) xs[i] = helper{n}(xs[i]); }}
function shade{n}(): f32 {{ return tint.x * {n}.5; }}\n"
        )
    };
    let shades: Vec<String> = (0..count).map(|n| format!("shade{n}()")).collect();
    format!(
        "\ndeclare const tint: uniform<vec4>;
function shared(x: f32): f32 {{ return x + 1.; }}
{}@fragment
export function draw(): vec4 {{ return vec4({}); }}\n",
        (0..count).map(section).collect::<String>(),
        shades.join(" + ")
    )
}

/// The queries that one replacement runs again, which must not depend on the length of the file.
#[track_caller]
fn reruns(old: &str, new: &str) -> Runs {
    let [short, long] = [3, 12].map(|count| {
        let mut editor = Editor::new();
        let file = editor.set("main", &sections(count));
        assert_eq!(editor.project.findings(file, &CheckOptions::default()), []);
        editor.runs(&[file]);
        assert!(sections(count).contains(old));
        editor.set("main", &sections(count).replace(old, new));
        editor.runs(&[file])
    });
    assert_eq!(short, long);
    long
}

fn counts(runs: &Runs) -> [usize; 3] {
    ["body", "lowered", "facts"].map(|query| runs.get(query).copied().unwrap_or(0))
}

#[test]
fn an_edit_in_a_body_checks_that_body_alone() {
    assert_eq!(counts(&reruns("* GAIN1;", "* GAIN1 + 3.;")), [1, 1, 1]);
    assert_eq!(counts(&reruns("x + 1.;", "x + 10.;")), [1, 1, 1], "its callers see no change");
    assert_eq!(counts(&reruns("tint.x * 1.5", "tint.x * 10.5")), [1, 1, 1], "below an entry");
}

#[test]
fn a_mistake_reaches_the_callers_of_its_function() {
    assert_eq!(counts(&reruns("* GAIN1;", "* GAIN1 * oops;")), [1, 1, 2]);
}

#[test]
fn a_comment_between_items_checks_nothing() {
    assert_eq!(counts(&reruns("\nconst GAIN1:", "\n// A gain.\nconst GAIN1:")), [0, 0, 0]);
}

#[test]
fn a_new_name_or_value_checks_those_that_read_it() {
    assert_eq!(counts(&reruns("helper1(", "renamed(")), [2, 2, 2]);
    assert_eq!(counts(&reruns("GAIN1: f32 = 2.", "GAIN1: f32 = 30.")), [2, 0, 1]);
    assert_eq!(counts(&reruns("\nconst GAIN1:", "\nexport function more() {}\nconst GAIN1:")), [1, 1, 1]);
}

#[test]
fn nothing_runs_again_without_a_change() {
    let mut editor = Editor::new();
    let file = editor.set("main", &sections(2));
    assert_eq!(editor.runs(&[file])["facts"], 8);
    editor.set("main", &sections(2));
    editor.set("other", &sections(1));
    editor.project.refresh(&["typeshade.toml"]);
    assert_eq!(editor.runs(&[file]), Runs::new());
}

#[test]
fn a_function_is_analysed_once_for_all_its_importers() {
    let mut editor = Editor::new();
    let mut files = vec![editor.set("f0", "export function f0(): f32 { return 1.; }")];
    for n in 1..20 {
        let import = format!("import {{ f{0} }} from './f{0}.shade.ts'; export * from './f{0}.shade.ts';", n - 1);
        files.push(
            editor.set(&format!("f{n}"), &format!("{import} export function f{n}(): f32 {{ return f{}(); }}", n - 1)),
        );
    }
    let runs = editor.runs(&files);
    assert_eq!((runs["facts"], runs.get("link"), runs.get("calls")), (20, None, None), "{runs:?}");
}

#[test]
fn names_that_were_once_typed_are_forgotten() {
    let mut editor = Editor::new();
    let mut sizes = Vec::new();
    for edit in 0..1600 {
        let file = editor.set("main", &format!("export function f{edit}(): f32 {{ return g{edit}; }}"));
        editor.runs(&[file]);
        if edit % 100 == 0 {
            sizes.push(editor.project.db().store().result_count());
        }
    }
    let (early, late) = sizes.split_at(8);
    assert!(late.iter().max() < Some(&(early.iter().max().unwrap() * 11 / 10)), "{sizes:?}");
}
