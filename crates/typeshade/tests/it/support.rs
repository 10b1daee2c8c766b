//! What the tests share: checking text in memory, running it on both tiers, and driving the real binary.

#![allow(dead_code, reason = "a toolbox, of which each test module uses a part")]

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde_json::Value as Json;
use typeshade_compiler::{
    Analysis, BuildOptions, CheckOptions, Encoding, FileId, Finding, Location, MemoryFiles, Project, Severity, Target,
    Tier, Verdicts, apply_edits, threads,
};
use typeshade_exec::run::{Outcome, Request, RunError, Runner};

pub const DIRECTIVE: &str = "\"use typeshade\";";
pub const MAIN: &str = "main.shade.ts";

/// Checks one file. A source without the directive gets it on its first line, so line numbers stay as written.
pub fn check(source: &str) -> Checked {
    check_files(&[(MAIN, &with_directive(source))])
}

/// As [`check`], with the reference compiler's verdicts.
pub fn check_portable(source: &str) -> Checked {
    check_files(&[(MAIN, &with_directive(source)), ("typeshade.toml", "portable = true")])
}

/// Checks files as they are, in memory. The first is the root; others may be `typeshade.toml` or `package.json`.
pub fn check_files(files: &[(&str, &str)]) -> Checked {
    Checked::new(Project::new(Arc::new(MemoryFiles::new(files.iter().copied()))), files[0].0)
}

pub fn with_directive(source: &str) -> String {
    if source.contains("use typeshade") { source.to_owned() } else { format!("{DIRECTIVE} {source}") }
}

pub struct Checked {
    pub project: Project,
    pub root: FileId,
    /// All of them, with notes and hints.
    pub findings: Vec<Finding>,
}

impl Checked {
    pub fn new(mut project: Project, root: impl AsRef<Path>) -> Self {
        let root = project.load(root).expect("the root should be readable");
        let findings = project.check(&[root], &CheckOptions::default()).findings;
        Self { project, root, findings }
    }

    /// The errors and warnings.
    pub fn problems(&self) -> Vec<&Finding> {
        self.findings.iter().filter(|finding| finding.severity <= Severity::Warning).collect()
    }

    /// The rule of each error and warning, in source order.
    pub fn rules(&self) -> Vec<&'static str> {
        self.problems().iter().map(|finding| finding.rule.name()).collect()
    }

    /// The first finding of a rule, whatever its severity.
    #[track_caller]
    pub fn finding(&self, rule: &str) -> &Finding {
        let found = self.findings.iter().find(|finding| finding.rule.name() == rule);
        found.unwrap_or_else(|| panic!("no `{rule}` among:\n{}", self.render()))
    }

    /// Asserts that there is no error and no warning.
    #[track_caller]
    pub fn assert_clean(&self) -> &Self {
        assert!(self.problems().is_empty(), "unexpected findings:\n{}", self.render());
        self
    }

    /// The source under a location.
    pub fn text(&self, at: Location) -> &str {
        at.range.slice(self.project.text(at.file))
    }

    /// Counted from 1.
    pub fn line(&self, at: Location) -> u32 {
        self.project.lines(at.file).line_of(at.range.start) + 1
    }

    /// Every finding with its labels, help and fixes, for snapshots and for failure messages.
    pub fn render(&self) -> String {
        let place = |at: Location| {
            let start = self.project.lines(at.file).position(at.range.start, Encoding::Utf16);
            let file = self.project.path(at.file).file_name().unwrap().display();
            let quote = self.text(at).lines().next().unwrap_or_default();
            format!("{file}:{}:{} `{quote}`", start.line + 1, start.column + 1)
        };
        let mut text = String::new();
        for it in &self.findings {
            writeln!(text, "{} {} at {}: {}", it.severity.name(), it.rule.name(), place(it.at), it.message).unwrap();
            text.extend(it.related.iter().map(|label| format!("  at {}: {}\n", place(label.at), label.message)));
            text.extend(it.help.iter().map(|help| format!("  help: {help}\n")));
            text.extend(it.fixes.iter().map(|fix| format!("  fix: {}\n", fix.title)));
        }
        text
    }

    /// The program may have errors.
    #[track_caller]
    pub fn analysis(&self) -> Arc<Analysis> {
        self.project.analysis(self.root).unwrap_or_else(|| panic!("the compiler failed:\n{}", self.render()))
    }

    #[track_caller]
    pub fn verdicts(&self, name: &str) -> Verdicts {
        self.project.tiers(self.root).into_iter().find(|it| it.name == name).expect("no such exported function")
    }

    /// The WGSL, which naga has accepted, without its mark.
    #[track_caller]
    pub fn wgsl(&self) -> String {
        self.build(Target::Wgsl).split_once('\n').unwrap().1.trim_start().to_owned()
    }

    /// The text of all outputs for a target.
    #[track_caller]
    pub fn build(&self, target: Target) -> String {
        match self.project.build(self.root, &BuildOptions { target, ..BuildOptions::default() }) {
            Ok(outputs) => outputs.iter().map(|it| String::from_utf8_lossy(it.contents.as_bytes())).collect(),
            Err(error) => panic!("the build failed: {error}\n{}", self.render()),
        }
    }

    /// Runs any request on the one shared runner. Ask [`has_gpu`] before one for WebGPU.
    #[track_caller]
    pub fn run(&self, request: &Request) -> Result<Outcome, RunError> {
        let analysis = self.project.clean_analysis(self.root);
        let analysis = analysis.unwrap_or_else(|_| panic!("the program has errors:\n{}", self.render()));
        threads::on_big_stack(|| RUNNER.run(&analysis, request))
    }

    /// `args` is an object of parameters, or for an entry bindings, by name.
    #[track_caller]
    pub fn run_cpu(&self, export: &str, args: Json) -> Outcome {
        self.run(&request(export, args, Tier::Cpu)).unwrap_or_else(|error| panic!("`{export}` on the CPU: {error}"))
    }

    /// `None` when the machine has no GPU: see [`has_gpu`].
    #[track_caller]
    pub fn run_gpu(&self, export: &str, args: Json) -> Option<Outcome> {
        let outcome = has_gpu().then(|| self.run(&request(export, args, Tier::WebGpu)))?;
        Some(outcome.unwrap_or_else(|error| panic!("`{export}` on WebGPU: {error}")))
    }

    /// The root's text after the first fix of the first finding of `rule`.
    #[track_caller]
    pub fn fixed(&self, rule: &str) -> String {
        let fix = self.finding(rule).fixes.first().unwrap_or_else(|| panic!("`{rule}` has no fix:\n{}", self.render()));
        apply_edits(self.project.lines(self.root), fix.edits.iter().filter(|edit| edit.at.file == self.root))
    }
}

pub fn request(export: &str, args: Json, tier: Tier) -> Request {
    let Json::Object(args) = args else { panic!("the arguments must be an object") };
    Request { export: export.to_owned(), args, tier: Some(tier), ..Request::default() }
}

/// Holds the one GPU device of all tests.
pub static RUNNER: Runner = Runner::new();

/// Whether tests can run on WebGPU. `TYPESHADE_TEST_TIER=cpu` keeps them off it.
pub fn has_gpu() -> bool {
    if std::env::var("TYPESHADE_TEST_TIER").is_ok_and(|tier| tier == "cpu") {
        skip("WebGPU", "TYPESHADE_TEST_TIER is `cpu`");
        return false;
    }
    RUNNER.adapter().inspect_err(|error| skip("WebGPU", &error.message)).is_ok()
}

/// Says loudly, once for each test, that it goes without something. Under CI that fails the test.
pub fn skip(missing: &str, why: &str) {
    thread_local!(static HAS_TOLD: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    assert!(std::env::var_os("CI").is_none(), "CI must have {missing}: {why}");
    if !HAS_TOLD.replace(true) {
        // The test harness hides what `eprintln!` prints.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        _ = writeln!(std::io::stderr(), "SKIPPED {missing} in {test}: {why}");
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// A temporary folder in which to run the real binary.
pub struct Sandbox(tempfile::TempDir);

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary, in this folder, with all three streams piped.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_typeshade"));
        command.args(args).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(args).spawn().unwrap();
        // The command may end without reading.
        _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ran { code: output.status.code().unwrap_or_else(|| panic!("killed by a signal:\n{stderr}")), stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}
