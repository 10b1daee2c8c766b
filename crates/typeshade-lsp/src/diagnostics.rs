//! Findings as the protocol's diagnostics.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::lsp_types::*;
use typeshade_compiler::{ConfigError, FileId, Finding, Rule, Severity, Snapshot, TextRange};

use crate::view::{Shader, View};

const SOURCE: &str = "typeshade";

pub fn of(shader: &Shader<'_>) -> Vec<Diagnostic> {
    let mut findings = typeshade_ide::findings(&shader.snapshot, shader.file);
    // What a foreign document imports is not on this disk, or not as it was then.
    findings.retain(|finding| !(shader.document.is_foreign && finding.rule == Rule::Import));
    let faults = shader.state.faults.iter().filter_map(|fault| fault.finding(shader));
    findings.extend(faults.filter(|fault| fault.at.file == shader.file));
    findings.iter().map(|finding| convert(shader, finding)).collect()
}

/// A fault of a checked run, as another process has found it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    rule: String,
    /// Each with its file, its bytes and its message. The fault's own comes first.
    places: Vec<(PathBuf, [u32; 2], String)>,
}

impl Fault {
    pub fn new(snapshot: &Snapshot, finding: &Finding) -> Self {
        let related = finding.related.iter().map(|label| (label.at, &label.message));
        let places = std::iter::once((finding.at, &finding.message)).chain(related);
        let places =
            places.map(|(at, text)| (snapshot.path(at.file).to_owned(), [at.range.start, at.range.end], text.clone()));
        Self { rule: finding.rule.name().to_owned(), places: places.collect() }
    }

    fn finding(&self, view: &View<'_>) -> Option<Finding> {
        let mut places = self.places.iter().map(|(path, [start, end], message)| {
            let (file, range) = (view.snapshot.file_at(path)?, TextRange::new(*start, *end));
            Some((typeshade_compiler::Location { file, range }, message))
        });
        let (rule, (at, message)) = (Rule::ALL.iter().find(|rule| rule.name() == self.rule)?, places.next()??);
        let mut finding = Finding::new(*rule, at, format!("in the last run, {message}"));
        places.flatten().for_each(|(at, message)| _ = finding.label(at, message));
        Some(finding)
    }
}

pub fn errors(view: &View<'_>, file: FileId) -> Vec<Diagnostic> {
    let findings = typeshade_ide::findings(&view.snapshot, file);
    findings.iter().filter(|finding| finding.is_error()).map(|finding| convert(view, finding)).collect()
}

pub fn convert(view: &View<'_>, finding: &Finding) -> Diagnostic {
    let related = finding.related.iter().filter_map(|label| {
        Some(DiagnosticRelatedInformation { location: view.location(label.at)?, message: label.message.clone() })
    });
    let help = finding.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    Diagnostic {
        range: view.range_in(finding.at.file, finding.at.range),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
            Severity::Hint => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(finding.rule.code().to_owned())),
        code_description: None,
        source: Some(SOURCE.to_owned()),
        message: format!("{}{help}", finding.message),
        related_information: Some(related.collect::<Vec<_>>()).filter(|related| !related.is_empty()),
        tags: match finding.rule {
            Rule::Unused => Some(vec![DiagnosticTag::UNNECESSARY]),
            Rule::OldSpelling => Some(vec![DiagnosticTag::DEPRECATED]),
            _ => None,
        },
        data: Some(json!({ "rule": finding.rule.name() })),
    }
}

pub fn of_settings(error: &ConfigError) -> Diagnostic {
    let start = Position::new(error.position.line, error.position.column);
    Diagnostic {
        range: Range::new(start, start),
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some(SOURCE.to_owned()),
        message: format!("{}\nUntil this is mended, the default settings apply.", error.message),
        ..Diagnostic::default()
    }
}
