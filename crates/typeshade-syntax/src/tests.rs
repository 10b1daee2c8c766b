//! Tests of the parser alone, so that they need none of the later crates built.

mod incremental;
mod recovery;
mod tree;

use std::path::{Path, PathBuf};

use typeshade_diagnostics::{Diagnostic, Rule, TextRange};

use crate::SourceFile;

/// Parses a text, with the directive put on its first line.
fn parse(source: &str) -> SourceFile {
    crate::parse(format!("\"use typeshade\";\n{source}").into())
}

/// Those of the file and of its items, measured from the start of the file.
fn diagnostics(file: &SourceFile) -> Vec<Diagnostic<TextRange>> {
    let of_items = file.items.iter().flat_map(|placed| {
        placed.item.diagnostics.iter().map(|it| it.clone().map(|range| range.shifted(placed.range.start)))
    });
    let mut all: Vec<_> = file.diagnostics.iter().cloned().chain(of_items).collect();
    all.sort_by_key(|it| it.at);
    all
}

fn has_syntax_error(file: &SourceFile) -> bool {
    file.diagnostics.iter().any(|it| it.rule == Rule::Syntax)
}

/// The text of each `*.shade.ts` below a folder of the repository, in the order of their paths.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    fn search(path: &Path, found: &mut Vec<(PathBuf, String)>) {
        if let Ok(entries) = path.read_dir() {
            entries.for_each(|entry| search(&entry.unwrap().path(), found));
        } else if path.to_string_lossy().ends_with(".shade.ts") {
            found.push((path.to_owned(), std::fs::read_to_string(path).unwrap()));
        }
    }
    let mut found = Vec::new();
    search(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder), &mut found);
    found.sort();
    found
}

/// A program in the usual layout, with most forms of the dialect.
const SAMPLE: &str = include_str!("tests/sample.txt");
