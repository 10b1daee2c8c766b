//! How messages name the author's code.

use typeshade_diagnostics::{SourceText, Span};
use typeshade_ir::{Function, LocalId};

/// The author's text in backticks, on one line, and cut when it is long.
pub fn quote(source: &dyn SourceText, span: Span) -> String {
    const LIMIT: usize = 60;
    let words: Vec<&str> = source.text(span).trim_end_matches(';').split_whitespace().collect();
    let mut text = words.join(" ").replace('`', "'");
    if let Some((end, _)) = text.char_indices().nth(LIMIT) {
        text.replace_range(end.., "…");
    }
    format!("`{text}`")
}

/// How a message names a variable. The only made-up ones that a loop writes hold the result of a method.
pub fn variable_phrase(function: &Function, local: LocalId) -> String {
    let local = &function[local];
    if local.is_hidden { "the method's result".to_owned() } else { format!("`{}`", local.name) }
}
