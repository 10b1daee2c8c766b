//! Quick fixes: those that findings carry, imports for unknown names, and comments that silence a finding.

use typeshade_compiler::{CheckOptions, Finding, Snapshot};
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
    let is_asked = |it: &Finding| touches(it.at) || it.related.iter().any(|label| touches(label.at));
    let mut can_silence = false;
    for finding in findings(snapshot, file).into_iter().filter(is_asked) {
        can_silence |= !finding.is_error();
        let fixes = [import_fixes(snapshot, &finding), finding.fixes.clone()].concat();
        let count = fixes.len();
        for (index, fix) in fixes.into_iter().enumerate() {
            if found.iter().all(|other| other.fix.edits != fix.edits || other.fix.setting != fix.setting) {
                let is_preferred = index == 0 && (fix.is_safe || count == 1);
                found.push(QuickFix { fix, finding: finding.clone(), is_preferred });
            }
        }
    }
    if can_silence {
        // Not those of `findings`, which has moved here some that no comment of this file reaches.
        let own = snapshot.findings(file, &CheckOptions::default()).into_iter();
        for finding in own.filter(|it| it.at.file == file && !it.is_error() && is_asked(it)) {
            let fix = silencing(snapshot, &finding);
            if found.iter().all(|other| other.fix.edits != fix.edits) {
                found.push(QuickFix { fix, finding, is_preferred: false });
            }
        }
    }
    found
}

fn silencing(snapshot: &Snapshot, finding: &Finding) -> Fix<Location> {
    let (Location { file, range }, rule) = (finding.at, finding.rule.name());
    let lines = snapshot.lines(file);
    let number = lines.line_of(range.start);
    let line = lines.line(number);
    let indent = &line[..line.len() - line.trim_start().len()];
    let at = Location { file, range: TextRange::empty(lines.line_range(number).start) };
    let comment = Edit::new(at, format!("{indent}// typeshade-ignore {rule}\n"));
    Fix::suggestion(format!("Ignore `{rule}` on this line"), vec![comment])
}

/// The edits of the fixes that `check --fix` would apply in its first round.
pub fn safe_fixes(snapshot: &Snapshot, file: FileId) -> Vec<Edit<Location>> {
    let findings = findings(snapshot, file);
    let fixes = typeshade_compiler::compatible_safe_fixes(findings.iter().filter(|finding| finding.at.file == file));
    fixes.into_iter().flat_map(|fix| fix.edits.iter().cloned()).collect()
}
