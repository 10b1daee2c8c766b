//! Runs every shader under `test-fixtures/` against its own comments. The README there describes them.

mod comments;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;
use typeshade_compiler::{BuildOptions, FileId, Finding, Kind, Project, Severity, Target, Tier};
use typeshade_disk::{Disk, has_shader_name};
use typeshade_exec::json::first_difference;
use typeshade_exec::run::{Request, Tuning};

use self::comments::{Call, Expectation, expectations};
use crate::support::{Checked, MAIN, has_gpu, repository};

const DRIVER_TOLERANCE: f64 = 1e-5;

macro_rules! folders {
    ($($folder:ident)*) => {
        const FOLDERS: &[&str] = &[$(stringify!($folder)),*];
        $(#[test] fn $folder() { run_folders(|name| name == stringify!($folder)) })*
    };
}

folders!(abstraction answers checker codegen collections core current f64 gpu kernels lowering modules natural portable);

#[test]
fn other_folders() {
    run_folders(|name| !FOLDERS.contains(&name));
}

fn run_folders(is_chosen: impl Fn(&str) -> bool) {
    let base = repository().join("test-fixtures");
    let filter = std::env::var("TYPESHADE_FIXTURES").unwrap_or_default();
    let mut failures = Vec::new();
    for root in roots(&base) {
        let name = root.strip_prefix(&base).unwrap().to_str().unwrap().replace('\\', "/");
        if is_chosen(name.split('/').next().unwrap()) && filter.split(',').any(|part| name.contains(part)) {
            let run = || {
                let checked = Checked::new(Project::new(Arc::new(Disk)), &root);
                [faults(&checked), faults_without_portable(&checked)].concat()
            };
            let faults = catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| vec!["it panicked".to_owned()]);
            failures.extend((!faults.is_empty()).then(|| format!("{name}\n  {}", faults.join("\n  "))));
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

pub fn roots(folder: &Path) -> Vec<PathBuf> {
    if folder.join(MAIN).exists() {
        return vec![folder.join(MAIN)];
    }
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let within = |path: PathBuf| if path.is_dir() { roots(&path) } else { vec![path] };
    paths.into_iter().flat_map(within).filter(|path| has_shader_name(path)).collect()
}

/// Saves a generated program with its calls, if `TYPESHADE_GENERATED_DIR` names a folder, so that browsers can run it.
pub fn keep_as_fixture(name: &str, text: &str) {
    if let Some(folder) = std::env::var_os("TYPESHADE_GENERATED_DIR") {
        std::fs::write(Path::new(&folder).join(format!("{name}.shade.ts")), text).unwrap();
    }
}

/// Values by name, as a call's comment lists them.
pub fn assignments(values: &serde_json::Map<String, Json>) -> String {
    values.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

/// Everything in which a program departs from its comments.
pub fn faults(checked: &Checked) -> Vec<String> {
    let project = &checked.project;
    let place = |file: FileId, line: u32| format!("{}:{line}", project.path(file).file_name().unwrap().display());
    let mut faults = Vec::new();
    let mut unexpected: Vec<&Finding> = checked.findings.iter().collect();
    let mut named_rules = Vec::new();
    let has_errors = unexpected.iter().any(|finding| finding.is_error());

    for (file, _) in project.import_closure(&[checked.root]) {
        for (line, expectation) in expectations(project.lines(file)) {
            let outcome = expectation.and_then(|expectation| match expectation {
                Expectation::Finding { severity, rule, words } => {
                    named_rules.push(rule);
                    let is_match = |it: &&Finding| {
                        (it.at.file, checked.line(it.at), it.severity, it.rule.name()) == (file, line, severity, rule)
                            && mentions(it, &words)
                    };
                    let words = if words.is_empty() { String::new() } else { format!(" with {words:?}") };
                    let index = unexpected.iter().position(is_match);
                    index
                        .map(|index| _ = unexpected.remove(index))
                        .ok_or(format!("missing {} {rule}{words}", severity.name()))
                }
                Expectation::No { rule } => {
                    named_rules.push(rule);
                    Ok(())
                }
                Expectation::Tiers { verdicts, words } => compare_tiers(checked, (file, line), &verdicts, &words),
                Expectation::Call(_) if has_errors => Err("not run, because the program has errors".to_owned()),
                Expectation::Call(call) => compare_call(checked, &call),
            });
            faults.extend(outcome.err().map(|fault| format!("{}: {fault}", place(file, line))));
        }
    }
    unexpected.retain(|it| it.severity <= Severity::Warning || named_rules.contains(&it.rule.name()));
    faults.splice(
        ..0,
        unexpected.iter().map(|it| {
            let place = place(it.at.file, checked.line(it.at));
            format!("{place}: unexpected {} {}: {}", it.severity.name(), it.rule.name(), it.message)
        }),
    );
    // The host module holds the code of every tier, and naga checks the WGSL on the way.
    let options = BuildOptions { target: Target::Js, ..BuildOptions::default() };
    if !has_errors && let Err(error) = project.build(checked.root, &options) {
        faults.push(format!("it does not build: {error}"));
    }
    faults
}

/// A fixture with the reference's verdicts still gives its answers under ours, apart from regrouped floats.
fn faults_without_portable(portable: &Checked) -> Vec<String> {
    if portable.project.config(portable.root).portable().is_none() || portable.findings.iter().any(Finding::is_error) {
        return Vec::new();
    }
    let checked = crate::support::check(portable.project.text(portable.root));
    let calls = expectations(checked.project.lines(checked.root)).into_iter().filter_map(|(line, it)| match it {
        Ok(Expectation::Call(call)) if call.failure.is_none() => Some((line, call)),
        _ => None,
    });
    let fault = |(line, call): (u32, Box<Call>)| {
        let tiers = call.tiers.is_some().then(|| vec![Some(Tier::Cpu), None]);
        let call = Call { tiers, tolerance: Some(call.tolerance.unwrap_or(0.0).max(DRIVER_TOLERANCE)), ..*call };
        compare_call(&checked, &call).err().map(|fault| format!("line {line}, without `portable`: {fault}"))
    };
    calls.filter_map(fault).collect()
}

fn mentions(finding: &Finding, words: &str) -> bool {
    let labels = finding.related.iter().map(|label| &label.message);
    labels.chain([&finding.message]).chain(&finding.help).any(|text| text.contains(words))
}

fn compare_tiers(checked: &Checked, at: (FileId, u32), expected: &[(Tier, bool)], words: &str) -> Result<(), String> {
    let project = &checked.project;
    let is_here = |origin| (project.locate(origin).file, checked.line(project.locate(origin))) == at;
    let verdicts = project.tiers(checked.root).into_iter().find(|it| is_here(it.origin));
    let verdicts = verdicts.ok_or("no exported function or entry is named on this line")?;
    for &(tier, runs) in expected {
        match verdicts.lost(tier) {
            None if !runs => return Err(format!("it runs on {}", tier.title())),
            Some(lost) if runs || !lost.reason.contains(words) => {
                return Err(format!("it loses {}: {}", tier.title(), lost.reason));
            }
            _ => {}
        }
    }
    Ok(())
}

fn compare_call(checked: &Checked, call: &Call) -> Result<(), String> {
    let export = &call.request.export;
    let is_kernel = checked.project.tiers(checked.root).iter().any(|it| it.name == export && it.kind == Kind::Kernel);
    let tiers = call.tiers.as_deref().unwrap_or(&[Some(Tier::Cpu), Some(Tier::WebGpu)]);
    let tuned = (is_kernel && tiers.contains(&Some(Tier::WebGpu))).then_some((Some(Tier::WebGpu), Tuning::Always));
    for (tier, tuning) in tiers.iter().map(|&tier| (tier, Tuning::Never)).chain(tuned) {
        if tier == Some(Tier::WebGpu) && !has_gpu() {
            continue;
        }
        let how = if tuning == Tuning::Always { ", tuned" } else { "" };
        let fault = |what: String| format!("`{export}` on {}{how}: {what}", tier.map_or("any tier", Tier::title));
        let request = Request { tier, tuning, ..call.request.clone() };
        let outcome = match (checked.run(&request), &call.failure) {
            (Err(error), Some(words)) if error.message.contains(words) => continue,
            (Err(error), _) => return Err(fault(error.message)),
            (Ok(_), Some(_)) => return Err(fault("it does not fail".to_owned())),
            (Ok(outcome), None) => outcome,
        };
        if outcome.tier == Tier::WebGpu && outcome.width < call.width {
            return Err(fault(format!("its width is {}, not {}", outcome.width, call.width)));
        }
        let slack = if outcome.tier == Tier::WebGpu && !is_kernel { DRIVER_TOLERANCE } else { 0.0 };
        let result = call.result.iter().map(|want| ("result", want, outcome.result.as_ref()));
        let written = call.written.iter().map(|(name, want)| (name.as_str(), want, outcome.written.get(name)));
        for (name, want, got) in result.chain(written) {
            let got = got.unwrap_or(&Json::Null);
            let difference = match call.tolerance {
                Some(tolerance) => first_difference(name, want, got, tolerance),
                None => first_difference(name, &as_f32(want), &as_f32(got), slack),
            };
            if let Some(it) = difference {
                return Err(fault(format!("`{}` is {}, not {}", it.path, it.right, it.left)));
            }
        }
    }
    Ok(())
}

/// The value with each float rounded to `f32`, and still written in its fewest digits.
fn as_f32(value: &Json) -> Json {
    match value {
        Json::Array(items) => items.iter().map(as_f32).collect(),
        Json::Object(fields) => fields.iter().map(|(key, field)| (key.clone(), as_f32(field))).collect(),
        Json::Number(number) if number.is_f64() => {
            let rounded = number.as_f64().unwrap() as f32;
            let shortest: f64 =
                if rounded.fract() == 0.0 { rounded.into() } else { rounded.to_string().parse().unwrap() };
            if rounded.is_finite() { Json::from(shortest) } else { value.clone() }
        }
        _ => value.clone(),
    }
}

#[test]
fn a_wrong_comment_fails() {
    let faults = |source: &str| faults(&crate::support::check(source)).join("\n");
    let double = "export function double(x: u32): u32 { return x * 2; }";
    assert_eq!(faults(&format!("{double} //: tiers +cpu\n//> double x=2 @tier=\"cpu\"\n//| => 4")), "");
    for (comment, fault) in [
        ("//> double x=2 => 5", "main.shade.ts:2: `double` on CPU: `result` is 4, not 5"),
        ("//> double x=2 => fails \"x\"", "main.shade.ts:2: `double` on CPU: it does not fail"),
        ("//> double x=2", "main.shade.ts:2: the call expects nothing"),
        ("//: error syntax", "main.shade.ts:1: missing error syntax"),
        ("//: error sintax", "main.shade.ts:1: no rule is named `sintax`"),
        ("//: tiers -cpu", "main.shade.ts:1: it runs on CPU"),
    ] {
        assert_eq!(faults(&format!("{double}\n{comment}")), fault);
    }
    assert!(faults("export const A: f32 = b;").starts_with("main.shade.ts:1: unexpected error unknown-name"));
}
