//! `--format json`.

use serde::Serialize;
use typeshade_compiler::{Encoding, Finding, Report, Severity};

use super::Place;
use crate::workspace::Workspace;

#[derive(Serialize)]
pub struct Document<'a> {
    version: u32,
    files: Vec<String>,
    diagnostics: Vec<Diagnostic<'a>>,
    summary: Summary,
}

#[derive(Serialize)]
struct Summary {
    errors: usize,
    warnings: usize,
    files: usize,
}

#[derive(Serialize)]
struct Diagnostic<'a> {
    #[serde(flatten)]
    place: Place,
    length: u32,
    severity: &'static str,
    code: &'static str,
    rule: &'static str,
    source: &'static str,
    message: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    related: Vec<Related<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fixes: Vec<Fix<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    #[serde(flatten)]
    place: Place,
    message: &'a str,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    safe: bool,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    #[serde(flatten)]
    place: Place,
    text: &'a str,
}

pub fn report<'a>(workspace: &Workspace, report: &'a Report) -> Document<'a> {
    Document {
        version: 1,
        files: report.files.iter().map(|&file| workspace.name(file)).collect(),
        diagnostics: report.findings.iter().map(|finding| diagnostic(workspace, finding)).collect(),
        summary: Summary {
            errors: report.count(Severity::Error),
            warnings: report.count(Severity::Warning),
            files: report.files.len(),
        },
    }
}

fn diagnostic<'a>(workspace: &Workspace, finding: &'a Finding) -> Diagnostic<'a> {
    let place = |at| Place::new(workspace, at);
    let fixes = finding.fixes.iter().map(|fix| Fix {
        title: &fix.title,
        safe: fix.is_safe,
        edits: match &fix.setting {
            Some(setting) => vec![Edit { place: Place::start_of(workspace.show(&setting.path)), text: &setting.line }],
            None => fix.edits.iter().map(|edit| Edit { place: place(edit.at), text: &edit.text }).collect(),
        },
    });
    Diagnostic {
        place: place(finding.at),
        length: workspace.project.lines(finding.at.file).width(finding.at.range, Encoding::Utf16),
        severity: finding.severity.name(),
        code: finding.rule.code(),
        rule: finding.rule.name(),
        source: "typeshade",
        message: &finding.message,
        help: finding.help.as_deref(),
        related: finding
            .related
            .iter()
            .map(|label| Related { place: place(label.at), message: &label.message })
            .collect(),
        fixes: fixes.collect(),
    }
}
