//! Estimates from its tokens how deep the tree of a text would be, since swc recurses without a limit.

use typeshade_diagnostics::{Diagnostic, Rule, TextRange};

use crate::limits::{MAX_CHAIN, MAX_NESTING};
use crate::scanner::{Token, TokenKind, ends_operand, is_infix_word, is_prefix_word, tokens};

/// What has been counted inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// Operators since the last comma.
    operators: usize,
    /// Each `if`, `else` and loop of the current statement.
    branches: usize,
    /// Each `<` that may have opened type arguments.
    angles: usize,
    /// The depth of the deepest bracket in the current statement.
    inner: usize,
    /// The depth of the deepest statement or list element so far.
    deepest: usize,
    /// Whether these are the parentheses of an `if` or a loop, which a statement follows.
    is_header: bool,
}

impl Level {
    fn depth(&self) -> usize {
        self.operators + self.branches + self.inner
    }
}

/// The diagnostic for the first place where `text` nests or chains past the limits.
pub(crate) fn excess(text: &str) -> Option<Diagnostic<TextRange>> {
    let mut outer: Vec<Level> = Vec::new();
    let mut level = Level::default();
    // The brackets, and the sum of the chains, that are open around `level`.
    let (mut nesting, mut chain) = (0, 0);
    let (mut before, mut is_after_operand) = ("", false);
    for token in tokens(text).filter(|token| !token.is_comment()) {
        let word = token.range.slice(text);
        if starts_statement(token, word, before, is_after_operand) {
            level = Level { deepest: level.deepest, is_header: level.is_header, ..Level::default() };
        }
        is_after_operand = ends_operand(token.kind, word);
        let is_template = token.kind == TokenKind::Template;
        if (matches!(word, ")" | "]" | "}") || (is_template && word.starts_with('}')))
            && let Some(parent) = outer.pop()
        {
            let closed = std::mem::replace(&mut level, parent);
            nesting -= level.angles + 1;
            chain -= level.operators + level.branches;
            level.inner = level.inner.max(closed.deepest + 1);
            is_after_operand &= !closed.is_header;
        }
        match word {
            _ if matches!(word, "(" | "[" | "{") || (is_template && word.ends_with('{')) => {
                level.operators += 1;
                nesting += level.angles + 1;
                chain += level.operators + level.branches;
                let is_header = matches!(before, "if" | "for" | "while" | "with");
                outer.push(std::mem::replace(&mut level, Level { is_header, ..Level::default() }));
            }
            ")" | "]" | "}" => {}
            "," | ";" => level.operators = 0,
            "if" | "else" | "for" | "while" | "do" | "with" => level.branches += 1,
            _ if matches!(token.kind, TokenKind::Punctuation | TokenKind::Template) => level.operators += 1,
            _ => level.operators += usize::from(is_prefix_word(word) || is_infix_word(word)),
        }
        match word {
            "<" | "<<" => level.angles += 1,
            ">" => level.angles = level.angles.saturating_sub(1),
            "&&" | "||" | ";" | "if" | "+" | "*" => level.angles = 0,
            _ => {}
        }
        level.deepest = level.deepest.max(level.depth());
        if nesting + level.angles > MAX_NESTING {
            return Some(too_complex(token.range, format!("more than {MAX_NESTING} brackets are open here")));
        }
        if chain + level.depth() > MAX_CHAIN {
            let message = format!("this statement chains more than {MAX_CHAIN} operators or branches");
            return Some(too_complex(token.range, message));
        }
        before = word;
    }
    None
}

fn starts_statement(token: Token, word: &str, before: &str, is_after_operand: bool) -> bool {
    let follows_without_semicolon = token.kind == TokenKind::Word
        && is_after_operand
        && before != "!"
        && (token.indent.is_some() || before == "}")
        && !is_infix_word(word);
    word != "else" && (before == ";" || word == "case" || follows_without_semicolon)
}

pub(crate) fn too_complex(at: TextRange, message: String) -> Diagnostic<TextRange> {
    let mut diagnostic = Diagnostic::new(Rule::Limit, at, message);
    diagnostic.help("split it into several statements or functions");
    diagnostic
}
