//! `--format sarif`: SARIF 2.1.0.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};
use typeshade_compiler::{FileId, Finding, Location, Report, Rule, Severity};
use typeshade_diagnostics::Fix;

use super::Place;
use crate::console::Exit;
use crate::workspace::Workspace;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(workspace: &Workspace, report: &Report) -> Json {
    let mut rules: Vec<Rule> = report.findings.iter().map(|finding| finding.rule).collect();
    rules.sort_unstable_by_key(|rule| (rule.name(), *rule));
    rules.dedup_by_key(|rule| rule.name());
    let results = report.findings.iter().map(|finding| result(workspace, finding, &rules));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "typeshade",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().copied().map(descriptor).collect::<Json>(),
            } },
            "invocations": [{ "executionSuccessful": workspace.exit == Exit::Done }],
            "columnKind": "utf16CodeUnits",
            "results": results.collect::<Json>(),
        }],
    })
}

fn descriptor(rule: Rule) -> Json {
    json!({
        "id": rule.name(),
        "shortDescription": { "text": rule.summary() },
        "fullDescription": { "text": reason(rule) },
        "help": { "text": rule.page(), "markdown": rule.page() },
        "defaultConfiguration": { "level": level(rule.severity()) },
        "properties": { "code": rule.code() },
    })
}

/// The summary, and then the paragraph of the rule's page that says why, unless an example or a table comes first.
fn reason(rule: Rule) -> String {
    let lines: Vec<&str> = rule.page().lines().collect();
    let after_summary = lines.split(|line| line.is_empty()).nth(2).unwrap_or_default();
    let prose =
        after_summary.iter().copied().take_while(|line| !line.starts_with(['|', '#']) && !line.starts_with("```"));
    std::iter::once(rule.summary()).chain(prose).collect::<Vec<_>>().join(" ")
}

const fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    }
}

fn result(workspace: &Workspace, finding: &Finding, rules: &[Rule]) -> Json {
    let physical =
        |at: Location| json!({ "artifactLocation": artifact(workspace, at.file), "region": region(workspace, at) });
    let related = finding.related.iter().enumerate().map(
        |(id, label)| json!({ "id": id, "physicalLocation": physical(label.at), "message": message(&label.message) }),
    );
    let help = finding.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    let fixes = finding.fixes.iter().filter(|it| !it.edits.is_empty()).map(|it| fix(workspace, it));
    json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": rules.iter().position(|rule| rule.name() == finding.rule.name()),
        "level": level(finding.severity),
        "message": message(&format!("{}{help}", finding.message)),
        "locations": [{ "physicalLocation": physical(finding.at) }],
        "relatedLocations": related.collect::<Json>(),
        "fixes": fixes.collect::<Json>(),
    })
}

fn fix(workspace: &Workspace, fix: &Fix<Location>) -> Json {
    let mut edits: Vec<_> = fix.edits.iter().collect();
    edits.sort_by_key(|edit| edit.at);
    let changes = edits.chunk_by(|a, b| a.at.file == b.at.file).map(|edits| {
        let replacements = edits
            .iter()
            .map(|edit| json!({ "deletedRegion": region(workspace, edit.at), "insertedContent": { "text": edit.text } }));
        json!({ "artifactLocation": artifact(workspace, edits[0].at.file), "replacements": replacements.collect::<Json>() })
    });
    json!({ "description": message(&fix.title), "artifactChanges": changes.collect::<Json>() })
}

/// In SARIF a single brace starts a placeholder.
fn message(text: &str) -> Json {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn artifact(workspace: &Workspace, file: FileId) -> Json {
    let name = workspace.name(file);
    let path = utf8_percent_encode(&name, ESCAPED_IN_PATHS).to_string();
    let is_absolute = Path::new(&name).is_absolute();
    json!({ "uri": if is_absolute { format!("file:///{}", path.trim_start_matches('/')) } else { path } })
}

fn region(workspace: &Workspace, at: Location) -> Json {
    let Place { line, column, end_line, end_column, .. } = Place::new(workspace, at);
    json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
}
