//! What a project's own choices do to findings: severities, ignore comments and a required tier.

use typeshade_analysis::Analysis;
use typeshade_analysis::tiers::{Kind, Tier};
use typeshade_codegen::verdicts::verdicts;
use typeshade_diagnostics::ignores::silencing;
use typeshade_diagnostics::{Diagnostic, Rule, Severity};

use crate::{Finding, GpuTier, Origin, Snapshot};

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
