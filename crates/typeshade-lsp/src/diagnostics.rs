//! Findings as the protocol's diagnostics.

use serde_json::json;
use tower_lsp::lsp_types::*;
use typeshade_compiler::{ConfigError, FileId, Finding, Rule, Severity};

use crate::view::{Shader, View};

const SOURCE: &str = "typeshade";

pub fn of(shader: &Shader<'_>) -> Vec<Diagnostic> {
    let mut findings = typeshade_ide::findings(&shader.snapshot, shader.file);
    // What a foreign document imports is not on this disk, or not as it was then.
    findings.retain(|finding| !(shader.document.is_foreign && finding.rule == Rule::Import));
    findings.iter().map(|finding| convert(shader, finding)).collect()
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
