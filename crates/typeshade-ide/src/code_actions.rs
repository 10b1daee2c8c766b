//! Quick fixes: those that findings carry, and imports for unknown names.

use typeshade_compiler::{Finding, Snapshot};
use typeshade_diagnostics::{Edit, FileId, Fix, Location, TextRange};

use crate::{findings, import_fixes};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QuickFix {
    pub fix: Fix<Location>,
    pub finding: Finding,
    /// Whether it is the one to apply when the user does not choose.
    pub is_preferred: bool,
}

/// The fixes of each finding that touches `range`, by itself or by one of its labels: a warning on a loop is also
/// mended from the statement at fault.
pub fn quick_fixes(snapshot: &Snapshot, file: FileId, range: TextRange) -> Vec<QuickFix> {
    let touches = |at: Location| at.file == file && at.range.start <= range.end && range.start <= at.range.end;
    let mut found: Vec<QuickFix> = Vec::new();
    for finding in findings(snapshot, file) {
        if !touches(finding.at) && !finding.related.iter().any(|label| touches(label.at)) {
            continue;
        }
        let fixes = [import_fixes(snapshot, &finding), finding.fixes.clone()].concat();
        let count = fixes.len();
        for (index, fix) in fixes.into_iter().enumerate() {
            if found.iter().all(|other| other.fix.edits != fix.edits) {
                let is_preferred = index == 0 && (fix.is_safe || count == 1);
                found.push(QuickFix { fix, finding: finding.clone(), is_preferred });
            }
        }
    }
    found
}

/// The edits of the fixes that `check --fix` would apply in its first round.
pub fn safe_fixes(snapshot: &Snapshot, file: FileId) -> Vec<Edit<Location>> {
    let findings = findings(snapshot, file);
    let fixes = typeshade_compiler::compatible_safe_fixes(findings.iter().filter(|finding| finding.at.file == file));
    fixes.into_iter().flat_map(|fix| fix.edits.iter().cloned()).collect()
}
