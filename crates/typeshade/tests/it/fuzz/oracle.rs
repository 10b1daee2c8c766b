//! What must hold for any input at all.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use typeshade_compiler::{BuildError, BuildOptions, CheckOptions, Finding, Rule, Target, Tier};
use typeshade_exec::run::{Request, sample_arguments};

use crate::support::{Checked, MAIN, check_files};

pub const SLOW: &str = "it is slow";

pub enum Verdict {
    Clean,
    Refused,
}

pub struct Fault(pub String);

impl Fault {
    /// The message without its names and numbers.
    pub fn kind(&self) -> String {
        let unquoted: String = self.0.lines().next().unwrap_or_default().split(['`', '\'']).step_by(2).collect();
        unquoted.chars().filter(|it| !it.is_ascii_digit()).take(200).collect()
    }
}

pub fn judge(input: &str) -> Result<Verdict, Fault> {
    let start = Instant::now();
    let verdict = catch_unwind(AssertUnwindSafe(|| exercise(input))).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Fault(format!("a panic: {}", message.unwrap_or_default())))
    })?;
    // Far more than an unoptimized build needs on a busy machine: it marks a blow-up, and measures no speed.
    if start.elapsed() > Duration::from_secs(30) { Err(Fault(SLOW.to_owned())) } else { Ok(verdict) }
}

fn exercise(input: &str) -> Result<Verdict, Fault> {
    let mut checked = check_files(&[(MAIN, input)]);
    checked.findings.iter().try_for_each(|finding| sound(&checked, finding))?;
    let (root, verdicts) = (checked.root, checked.project.tiers(checked.root));
    if checked.findings.iter().any(Finding::is_error) {
        return Ok(Verdict::Refused);
    }
    for target in [Target::Wgsl, Target::Reflect, Target::Glsl, Target::Js] {
        if let Err(BuildError::Errors(errors)) =
            checked.project.build(root, &BuildOptions { target, ..BuildOptions::default() })
            && let Some(error) = errors.iter().find(|it| target != Target::Glsl || it.rule == Rule::InternalError)
        {
            return Err(Fault(format!("a clean program does not build: {}", error.message)));
        }
    }
    let analysis = checked.analysis();
    for export in verdicts.iter().map(|it| it.name.to_string()) {
        if let Ok(args) = sample_arguments(&analysis, &export) {
            _ = checked.run(&Request {
                export,
                args,
                tier: Some(Tier::Cpu),
                step_limit: Some(2000),
                ..Request::default()
            });
        }
    }
    let fixed = checked.project.fix(&[root], &CheckOptions::default());
    match fixed.report.findings.iter().find(|it| it.is_error()) {
        Some(error) => Err(Fault(format!("a safe fix causes an error: {}", error.message))),
        None => Ok(Verdict::Clean),
    }
}

/// A finding blames the program, not the compiler, and its places are in the text.
fn sound(checked: &Checked, finding: &Finding) -> Result<(), Fault> {
    if finding.rule == Rule::InternalError {
        return Err(Fault(finding.message.clone()));
    }
    let edits = finding.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.at);
    let mut places = finding.related.iter().map(|label| label.at).chain(edits).chain([finding.at]);
    match places.all(|at| checked.project.text(at.file).get(at.range.start as usize..at.range.end as usize).is_some()) {
        true => Ok(()),
        false => Err(Fault(format!("a finding is outside the text: {}", finding.message))),
    }
}
