//! The formats of `check`.

mod json;
mod lines;
mod sarif;
pub mod text;

use std::fmt;

use serde::Serialize;
use typeshade_compiler::{Encoding, Location, Report};

use crate::args::Format;
use crate::console::json_text;
use crate::workspace::Workspace;

pub fn report(workspace: &Workspace, report: &Report, format: Format, is_coloured: bool) -> String {
    match format {
        Format::Text => [text::findings(workspace, &report.findings, is_coloured), text::summary(report)].concat(),
        Format::Short => report.findings.iter().map(|finding| lines::short(workspace, finding)).collect(),
        Format::Github => report.findings.iter().map(|finding| lines::github(workspace, finding)).collect(),
        Format::Json => json_text(&json::report(workspace, report)),
        Format::Sarif => json_text(&sarif::log(workspace, report)),
    }
}

/// A range as users count it: from 1, in UTF-16 units.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl Place {
    pub const fn start_of(file: String) -> Self {
        Self { file, line: 1, column: 1, end_line: 1, end_column: 1 }
    }

    pub fn new(workspace: &Workspace, at: Location) -> Self {
        let lines = workspace.project.lines(at.file);
        let [start, end] = [at.range.start, at.range.end].map(|offset| lines.position(offset, Encoding::Utf16));
        Self {
            file: workspace.name(at.file),
            line: start.line + 1,
            column: start.column + 1,
            end_line: end.line + 1,
            end_column: end.column + 1,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
