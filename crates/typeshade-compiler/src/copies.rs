//! `shared-object`: a note with its fixes, or an error where the program may be written for copies.
//!
//! In older releases `let u = x` copied the object. Such code still compiles, and would give other answers in silence.

use std::path::{Path, PathBuf};

use typeshade_diagnostics::{Diagnostic, FileId, Fix, Location, Rule, Setting, Severity};
use typeshade_sema::spelling;

use crate::{CONFIG_FILE_NAME, Finding, Origin, Snapshot};

enum Sign {
    /// `@inout` or `@out` on an object.
    Mark(Location),
    OtherCompiler,
}

/// The findings for the `shared-object` notes of the program of `file`, whose settings are those of `root`.
pub(crate) fn findings(snapshot: &Snapshot, file: FileId, root: FileId, notes: &[&Diagnostic]) -> Vec<Finding> {
    if notes.is_empty() {
        return Vec::new();
    }
    let sign = sign(snapshot, file, root);
    let finding = |note: &&Diagnostic| {
        let mut finding = Diagnostic::clone(note).map(|span| snapshot.locate(span));
        let origin = snapshot.origin(finding.at.file);
        if let Some(name) = note.related.first().filter(|_| origin == Origin::Project) {
            let file = name.at.anchor.file;
            let fixes = spelling::second_name_fixes(snapshot.db(), name.at, note.at);
            finding.fixes.extend(fixes.into_iter().map(|fix| fix.map(|range| Location { file, range })));
        }
        finding.fixes.extend(setting_fixes(&settings_path(snapshot, root)));
        if let Some(sign) = sign.as_ref().filter(|_| origin != Origin::BuiltIn) {
            refuse(&mut finding, sign);
        }
        finding
    };
    notes.iter().map(finding).collect()
}

fn sign(snapshot: &Snapshot, file: FileId, root: FileId) -> Option<Sign> {
    let mark = snapshot
        .import_closure(&[file])
        .into_iter()
        .find_map(|(file, _)| Some(Sign::Mark(Location { file, range: spelling::object_mark(snapshot.db(), file)? })));
    let application = snapshot.config(root).application.as_ref();
    mark.or_else(|| application.filter(|it| it.uses_other_compiler).map(|_| Sign::OtherCompiler))
}

fn refuse(finding: &mut Finding, sign: &Sign) {
    (finding.rule, finding.severity) = (Rule::WrittenForCopies, Severity::Error);
    finding.message += match sign {
        Sign::Mark(_) => "; this program may be written for older releases, which made a copy",
        Sign::OtherCompiler => "; package.json names another `typeshade`, whose older releases made a copy",
    };
    if let Sign::Mark(at) = sign {
        finding.label(*at, "only code that is written for copies needs this on an object");
    }
}

/// The `typeshade.toml` of `root`, or where one belongs.
fn settings_path(snapshot: &Snapshot, root: FileId) -> PathBuf {
    let config = snapshot.config(root);
    config.path.clone().unwrap_or_else(|| match &config.application {
        Some(application) => application.folder.join(CONFIG_FILE_NAME),
        None => snapshot.path(root).with_file_name(CONFIG_FILE_NAME),
    })
}

fn setting_fixes(path: &Path) -> [Fix<Location>; 2] {
    [("values", "copy objects everywhere"), ("references", "share objects as JavaScript does")].map(
        |(value, effect)| {
            let line = format!("objects = \"{value}\"");
            let setting = Setting { path: path.to_owned(), line: format!("{line}\n") };
            let title = format!("Set `{line}` in {CONFIG_FILE_NAME}, to {effect}");
            Fix { setting: Some(setting), ..Fix::suggestion(title, Vec::new()) }
        },
    )
}
