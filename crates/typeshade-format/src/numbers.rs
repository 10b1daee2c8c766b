//! Fills the lines of a long list of numbers, as Prettier does. dprint gives each number a line of its own.

use typeshade_syntax::{Token, TokenKind, tokens};

use crate::FormatStyle;
use crate::layout::tokens_with_ignored;

pub fn fill_lists(text: &str, style: FormatStyle) -> String {
    let all: Vec<Token> = tokens(text).collect();
    let (mut filled, mut copied) = (String::with_capacity(text.len()), 0);
    for (index, (token, is_ignored)) in tokens_with_ignored(text).enumerate() {
        if token.range.slice(text) != "[" || is_ignored {
            continue;
        }
        let rest = &all[index + 1..];
        let is_part = |it: &&Token| it.kind == TokenKind::Number || matches!(it.range.slice(text), "," | "-" | "+");
        let (parts, after) = rest.split_at(rest.iter().take_while(is_part).count());
        let (Some(first), Some(last), Some(closer)) = (parts.first(), parts.last(), after.first()) else { continue };
        let Some(indent) = first.indent.filter(|_| closer.range.slice(text) == "]") else { continue };
        let start = first.range.start as usize;
        filled.push_str(&text[copied..start]);
        copied = last.range.end as usize;
        fill(&mut filled, &text[start..copied], &text[start - indent as usize..start], style);
    }
    filled.push_str(&text[copied..]);
    filled
}

fn fill(filled: &mut String, list: &str, indent: &str, style: FormatStyle) {
    let margin = indent.len() * if style.tabs { style.indent_width.get().into() } else { 1 };
    let mut column = margin;
    for element in list.lines().map(str::trim) {
        // An empty line separates two groups.
        if element.is_empty() {
            filled.push('\n');
            column = style.line_width.get().into();
            continue;
        }
        if column > margin && column + 1 + element.len() > style.line_width.get().into() {
            filled.extend(["\n", indent]);
            column = margin;
        } else if column > margin {
            filled.push(' ');
            column += 1;
        }
        filled.push_str(element);
        column += element.len();
    }
}
