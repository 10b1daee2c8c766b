//! Brackets, matched by tokens alone, so that they can be found in text that does not parse.

use typeshade_syntax::{Token, TokenKind};

/// The positions in `code` of each opening bracket and its closing one, inner pairs first.
pub(crate) fn pairs(code: &[Token], text: &str) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    walk(code, text, |open, close| pairs.push((open, close)));
    pairs
}

/// The positions of the brackets that are still open after `code`, outermost first.
pub(crate) fn unclosed(code: &[Token], text: &str) -> Vec<usize> {
    walk(code, text, |_, _| {})
}

fn walk(code: &[Token], text: &str, mut on_pair: impl FnMut(usize, usize)) -> Vec<usize> {
    let word = |at: usize| code[at].range.slice(text);
    let mut open: Vec<usize> = Vec::new();
    for (at, token) in code.iter().enumerate() {
        let is_statement = token.kind == TokenKind::Word
            && token.indent.is_some()
            && matches!(word(at), "let" | "const" | "return" | "if" | "for" | "while" | "switch");
        let opener = match word(at) {
            "(" | "[" | "{" => {
                open.push(at);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            // The end or the start of a statement abandons what the one before it left open.
            ";" => "",
            _ if is_statement => "",
            _ => continue,
        };
        let is_barrier = |at: usize| word(at) == "{" || (opener.is_empty() && at > 0 && word(at - 1) == "for");
        match open.iter().rposition(|&at| word(at) == opener || is_barrier(at)) {
            Some(position) if word(open[position]) == opener => {
                on_pair(open[position], at);
                open.truncate(position);
            }
            position if opener.is_empty() => open.truncate(position.map_or(0, |position| position + 1)),
            _ => {}
        }
    }
    open
}

/// The position of the `<` that is still open at the end of `code`, if only a list of types stands after it.
pub(crate) fn unclosed_angle(code: &[Token], text: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, token) in code.iter().enumerate().rev() {
        match token.range.slice(text) {
            "<" if depth == 0 => return Some(at),
            "<" => depth -= 1,
            ">" => depth += 1,
            "," | "." | "|" | "[" | "]" => {}
            _ if token.kind == TokenKind::Punctuation => return None,
            _ => {}
        }
    }
    None
}
