//! The formats with one line for each finding.

use std::fmt::Write;

use typeshade_compiler::{Finding, Severity};

use super::Place;
use crate::console::one_line;
use crate::workspace::Workspace;

pub fn short(workspace: &Workspace, finding: &Finding) -> String {
    let place = Place::new(workspace, finding.at);
    one_line(&format!("{place} - {} {}: {}", finding.severity.name(), finding.rule.code(), finding.message)) + "\n"
}

/// A workflow command of GitHub Actions.
pub fn github(workspace: &Workspace, finding: &Finding) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    let Place { file, line, column, end_line, end_column } = Place::new(workspace, finding.at);
    let (file, title) = (escape_property(&file), escape_property(&super::text::label(finding.rule)));
    // GitHub takes columns only within one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    let mut message = finding.message.clone();
    for label in &finding.related {
        _ = write!(message, "\n{}: {}", Place::new(workspace, label.at), label.message);
    }
    message.extend(finding.help.iter().map(|help| format!("\nhelp: {help}")));
    format!("::{command} file={file},line={line},endLine={end_line}{columns},title={title}::{}\n", escape(&message))
}

fn escape(text: &str) -> String {
    one_line(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn escape_property(text: &str) -> String {
    escape(text).replace(':', "%3A").replace(',', "%2C")
}
