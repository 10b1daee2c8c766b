//! Carries decorators through dprint as block comments of the same width.
//!
//! Comments keep their order, so the disguises are told from real comments by counting, whatever those say.

use typeshade_diagnostics::TextRange;
use typeshade_syntax::{Token, TokenKind, tokens};

use crate::printer::Printer;

/// The text with no decorators, and for each of its comments the decorator that it stands for, if any.
pub fn disguise(text: &str, printer: &Printer) -> (String, Vec<Option<String>>) {
    let all: Vec<Token> = tokens(text).collect();
    let (mut disguised, mut comments) = (String::with_capacity(text.len()), Vec::new());
    let (mut index, mut copied) = (0, 0);
    while let Some(&token) = all.get(index) {
        if token.range.slice(text) != "@" {
            comments.extend(token.is_comment().then_some(None));
            index += 1;
            continue;
        }
        let parts = &all[index..index + decorator_length(text, &all[index..])];
        let range = token.range.cover(parts[parts.len() - 1].range);
        let decorator = tidy(range.slice(text), parts, printer);
        disguised.push_str(&text[copied..range.start as usize]);
        // On the line of the member before it, the comment would stay with that member.
        if token.indent.is_none() && disguised.trim_end().ends_with([';', '{', '}']) {
            disguised.push('\n');
        }
        let width = decorator.lines().next().unwrap_or_default().chars().count();
        disguised.extend(["/*", &"_".repeat(width.saturating_sub(4).max(1)), "*/"]);
        comments.push(Some(decorator));
        (index, copied) = (index + parts.len(), range.end as usize);
    }
    disguised.push_str(&text[copied..]);
    (disguised, comments)
}

/// Puts the decorators back, unless the number of comments has changed.
pub fn reveal(text: &str, comments: &[Option<String>]) -> Option<String> {
    let ranges: Vec<TextRange> = tokens(text).filter(|it| it.is_comment()).map(|it| it.range).collect();
    let (mut revealed, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, decorator) in ranges.iter().zip(comments).filter_map(|(range, it)| Some((range, it.as_ref()?))) {
        revealed.extend([&text[copied..range.start as usize], decorator]);
        copied = range.end as usize;
        if !text[copied..].starts_with([' ', '\n']) {
            revealed.push(' ');
        }
    }
    revealed.push_str(&text[copied..]);
    (ranges.len() == comments.len()).then_some(revealed)
}

/// How many tokens, from the `@` on, make up `@a.b(…)`.
fn decorator_length(text: &str, from_mark: &[Token]) -> usize {
    let word = |index: usize| from_mark.get(index).map_or("", |token| token.range.slice(text));
    let mut length = 1;
    while matches!(word(length - 1), "@" | ".") && from_mark.get(length).is_some_and(|it| it.kind == TokenKind::Word) {
        length += 1 + usize::from(word(length + 1) == ".");
    }
    let mut depth = 0;
    while length < from_mark.len() && (depth > 0 || word(length) == "(") {
        depth += i32::from(word(length) == "(") - i32::from(word(length) == ")");
        length += 1;
    }
    length
}

fn tidy(decorator: &str, parts: &[Token], printer: &Printer) -> String {
    let is_plain = !parts.iter().any(|token| token.is_comment());
    let printed = is_plain.then(|| printer.expression(&decorator[1..])).flatten();
    printed.map_or_else(|| decorator.to_owned(), |expression| format!("@{expression}"))
}
