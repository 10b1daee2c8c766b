//! Takes back the braces that dprint puts around a loop, an `if` or a `switch` that is the body of an `if`.

use typeshade_diagnostics::TextRange;

use crate::verify::words;
use crate::{Replacement, replaced};

/// `printed` without the braces that `source` lacks.
pub fn without_added(source: &str, printed: &str) -> String {
    let count = |text: &str| text.matches('{').count();
    if count(source) == count(printed) {
        return printed.to_owned();
    }
    let mut written = words(source).into_iter().peekable();
    let mut open_is_added = Vec::new();
    let mut removals = Vec::new();
    for (word, at) in words(printed) {
        let is_added = match word.as_str() {
            "{" => *open_is_added.push_mut(written.peek().is_some_and(|(next, _)| next != "{")),
            "}" => open_is_added.pop().unwrap_or(false),
            _ => false,
        };
        if is_added {
            removals.push(removal(printed, at as usize));
        } else {
            written.next();
        }
    }
    replaced(printed, removals)
}

/// A brace goes with the space before it. One before `else` leaves its place on the line to that word.
fn removal(text: &str, brace: usize) -> Replacement {
    let (before, after) = (&text[..brace], &text[brace + 1..]);
    let starts_line = before.trim_end_matches([' ', '\t']).ends_with('\n');
    let (start, end) = match after.strip_prefix(' ') {
        Some(_) if starts_line => (brace, brace + 2),
        _ => (before.trim_end().len(), brace + 1),
    };
    (TextRange::new(start as u32, end as u32), String::new())
}
