//! What dprint is not to lay out: code under an ignore comment, and code that nests too deeply.

use typeshade_syntax::{Token, tokens};

use crate::Refusal;

/// Keeps the next statement as it is written.
pub const IGNORE_COMMENT: &str = "prettier-ignore";

/// At the top, keeps the file as it is written.
pub const IGNORE_FILE_COMMENT: &str = "typeshade-fmt-ignore-file";

/// dprint's time and memory double with each parenthesis that it has to break inside another.
const MAX_PARENTHESES: usize = 14;

/// dprint counts levels of indentation in a byte.
const MAX_BRACKETS: usize = 64;

/// The tokens of a text, each with whether it lies between an ignore comment and the next `;`.
pub fn tokens_with_ignored(text: &str) -> impl Iterator<Item = (Token, bool)> {
    tokens(text).scan(false, |is_ignored, token| {
        let word = token.range.slice(text);
        *is_ignored = (*is_ignored && word != ";") || (token.is_comment() && word.contains(IGNORE_COMMENT));
        Some((token, *is_ignored))
    })
}

/// The first place that nests too deeply for dprint.
pub fn too_deep(text: &str) -> Option<Refusal> {
    let mut open = Vec::new();
    tokens_with_ignored(text).find_map(|(token, is_ignored)| {
        match token.range.slice(text) {
            opener @ ("(" | "[" | "{") => open.push(opener),
            ")" | "]" | "}" => _ = open.pop(),
            _ => return None,
        }
        let is_deep = open.len() > MAX_BRACKETS || open.iter().filter(|it| **it == "(").count() > MAX_PARENTHESES;
        let reason = || format!("this nests too deeply; split the statement, or put `// {IGNORE_COMMENT}` above it");
        (is_deep && !is_ignored).then(|| Refusal::new(token.range.start, reason()))
    })
}
