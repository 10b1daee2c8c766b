//! What a project's own choices do to findings: severities, ignore comments and a required tier.

use typeshade_analysis::Analysis;
use typeshade_analysis::tiers::{Kind, Tier};
use typeshade_codegen::verdicts::verdicts;
use typeshade_diagnostics::{Diagnostic, Rule, Severity};

use crate::{Finding, GpuTier, LineIndex, Origin, Snapshot};

pub const IGNORE: &str = "typeshade-ignore";

/// A finding that an ignore comment keeps from being shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Silenced {
    /// The offset at which the finding starts.
    pub at: u32,
    /// The line of the comment, from 0.
    pub comment: u32,
}

/// Gives a finding its configured severity, and says whether it is to be shown.
pub fn admit(snapshot: &Snapshot, finding: &mut Finding) -> bool {
    if finding.is_error() {
        return true;
    }
    let file = finding.at.file;
    let is_advice = matches!(finding.severity, Severity::Info | Severity::Hint);
    if is_advice && snapshot.origin(file) != Origin::Project {
        return false;
    }
    let Some(severity) = snapshot.config(file).severity(finding.rule, finding.severity) else { return false };
    finding.severity = severity;
    silencing(snapshot.lines(file), finding).is_none()
}

/// The comment directly above the finding that names its rule or its code.
pub fn silencing(lines: &LineIndex, finding: &Finding) -> Option<Silenced> {
    let at = finding.at.range.start;
    let names_it = |&line: &u32| {
        let comment = lines.line(line).trim().strip_prefix("//").unwrap_or_default();
        let mut names = comment.trim_start().strip_prefix(IGNORE).into_iter().flat_map(ignored_names);
        names.any(|name| name == finding.rule.name() || name == finding.rule.code())
    };
    comments_above(lines, at).find(names_it).map(|comment| Silenced { at, comment })
}

/// The lines on which an ignore comment applies to the code at this offset.
pub fn comments_above(lines: &LineIndex, at: u32) -> impl Iterator<Item = u32> {
    let above = (0..lines.line_of(at)).rev().filter(|&line| !is_only_decorators(lines.line(line).trim()));
    above.take_while(|&line| lines.line(line).trim().starts_with("//"))
}

/// The words up to the reason, which follows `:` or ` --`.
fn ignored_names(rest: &str) -> impl Iterator<Item = &str> {
    let list = rest.trim_start_matches(':').split(':').next().unwrap_or_default();
    list.split([' ', '\t', ',']).take_while(|word| !word.starts_with("--"))
}

fn is_only_decorators(line: &str) -> bool {
    let mut depth = 0;
    let mut outside = line.to_owned();
    outside.retain(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    });
    line.starts_with('@') && outside.split_whitespace().all(|word| word.starts_with('@'))
}

/// An error for each kernel function and entry that cannot run on the required tier.
pub fn lost_tier(analysis: &Analysis, required: GpuTier) -> Vec<Diagnostic> {
    let tier = match required {
        GpuTier::WebGpu => Tier::WebGpu,
        GpuTier::WebGl2 => Tier::WebGl2,
    };
    let mut diagnostics = Vec::new();
    for verdicts in verdicts(analysis).iter().filter(|verdicts| verdicts.kind != Kind::Function) {
        let Some(lost) = verdicts.lost(tier) else { continue };
        let message = format!("`{}` cannot run on {}: {}", verdicts.name, tier.title(), lost.reason);
        let diagnostic = Diagnostic::push(&mut diagnostics, Rule::RequireTier, verdicts.origin, message);
        if lost.at != verdicts.origin && !lost.at.is_generated() {
            diagnostic.label(lost.at, format!("{} is lost here", tier.title()));
        }
    }
    diagnostics
}
