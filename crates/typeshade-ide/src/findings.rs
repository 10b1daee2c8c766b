//! The findings that an editor shows in one file.

use typeshade_compiler::{CheckOptions, Finding, Origin, Snapshot};
use typeshade_diagnostics::{FileId, Label, Location};

/// What `check` reports in `file`, and what `file` causes elsewhere, such as an error in a generic function that it
/// calls. The other file may not be open, so such a finding moves to its cause.
pub fn findings(snapshot: &Snapshot, file: FileId) -> Vec<Finding> {
    let options = CheckOptions::default();
    let (mut here, elsewhere): (Vec<_>, Vec<_>) =
        snapshot.findings(file, &options).into_iter().partition(|finding| finding.at.file == file);
    for group in elsewhere.chunk_by(|a, b| a.at.file == b.at.file) {
        let other = group[0].at.file;
        let is_checked_alone = snapshot.origin(other) != Origin::BuiltIn;
        let its_own = if is_checked_alone { snapshot.findings(other, &options) } else { Vec::new() };
        let caused = group.iter().filter(|it| its_own.iter().all(|own| (own.at, own.rule) != (it.at, it.rule)));
        here.extend(caused.map(|finding| moved(snapshot, file, finding.clone())));
    }
    here
}

fn moved(snapshot: &Snapshot, file: FileId, mut finding: Finding) -> Finding {
    let cause = match finding.related.iter().position(|label| label.at.file == file) {
        Some(index) => finding.related.remove(index).at,
        None => Location { file, range: snapshot.tree(file).directive.unwrap_or_default() },
    };
    let at = std::mem::replace(&mut finding.at, cause);
    finding.related.insert(0, Label { at, message: "found here".to_owned() });
    finding
}
