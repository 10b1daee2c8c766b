//! The tokens of a broken text, with what its brackets and its indentation say about the author's intent.
//!
//! A *gap* is the place before the token with that index. The last gap is the end of the text.

use typeshade_diagnostics::TextRange;

use crate::scanner::{Token, TokenKind, tokens};

pub(super) struct Layout<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    /// For `(`, `[` and `{`: how many more are opened than closed.
    surplus: [i32; 3],
}

/// Something that waits for its end: a bracket, the `<` of type arguments, or the `?` of a conditional.
#[derive(Clone, Copy)]
pub(super) struct Open {
    pub mark: u8,
    pub index: usize,
    /// The indentation of the statement that holds it.
    pub indent: u32,
    /// How many `;` stand directly inside it.
    pub semicolons: u32,
}

impl Open {
    pub fn is_bracket(self) -> bool {
        bracket_kind(self.mark).is_some()
    }
}

fn bracket_kind(mark: u8) -> Option<usize> {
    b"([{".iter().position(|&it| it == mark)
}

pub(super) fn closer(mark: u8) -> &'static str {
    match mark {
        b'(' => ")",
        b'[' => "]",
        b'{' => "}",
        b'<' => ">",
        _ => ":",
    }
}

impl<'a> Layout<'a> {
    pub fn new(text: &'a str) -> Self {
        let tokens: Vec<Token> = tokens(text).filter(|token| !token.is_comment()).collect();
        let count = |word| tokens.iter().filter(|token| token.range.slice(text) == word).count() as i32;
        let surplus = [count("(") - count(")"), count("[") - count("]"), count("{") - count("}")];
        Self { text, tokens, surplus }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn end(&self) -> usize {
        self.tokens.len()
    }

    /// Empty where there is no such token.
    pub fn word(&self, index: usize) -> &'a str {
        self.range(index).slice(self.text)
    }

    pub fn word_before(&self, gap: usize) -> &'a str {
        gap.checked_sub(1).map_or("", |index| self.word(index))
    }

    pub fn kind(&self, index: usize) -> Option<TokenKind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    pub fn range(&self, index: usize) -> TextRange {
        self.tokens.get(index).map_or(TextRange::empty(self.offset(self.end())), |token| token.range)
    }

    /// Where text is inserted into a gap: right after the token before it.
    pub fn offset(&self, gap: usize) -> u32 {
        gap.checked_sub(1).map_or(0, |index| self.tokens[index].range.end)
    }

    /// The token at `offset`, or the first after it.
    pub fn index_at(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.range.end <= offset)
    }

    /// The indentation after the gap, if the gap holds a line break. The end of the text has none.
    pub fn indent(&self, gap: usize) -> Option<u32> {
        self.tokens.get(gap).map_or(Some(0), |token| token.indent)
    }

    pub fn base_indent(&self) -> u32 {
        self.indent(0).unwrap_or(0)
    }

    /// The gap before the line of a token.
    pub fn line_start(&self, index: usize) -> usize {
        (0..=index).rfind(|&gap| self.indent(gap).is_some()).unwrap_or(0)
    }

    /// The gap after the line of a token.
    pub fn line_end(&self, index: usize) -> usize {
        (index + 1..self.end()).find(|&gap| self.indent(gap).is_some()).unwrap_or(self.end())
    }

    /// The indentation of the line of a token.
    pub fn line_indent(&self, index: usize) -> u32 {
        self.indent(self.line_start(index)).unwrap_or(0)
    }

    /// The offset at which `count` lines of code end, from the one with `offset` on.
    pub fn lines_after(&self, offset: u32, count: usize) -> u32 {
        let gap = (0..count).fold(self.index_at(offset), |index, _| self.line_end(index));
        if gap == self.end() { self.text.len() as u32 } else { self.offset(gap) }
    }

    /// Where the statement that ends at `offset` starts, or its line if that is later.
    pub fn statement_start(&self, offset: u32) -> u32 {
        let is_start = |&gap: &usize| self.indent(gap).is_some() || matches!(self.word_before(gap), ";" | "{" | "}");
        let next = self.index_at(offset);
        let gaps = 0..next + usize::from(next < self.end() && self.range(next).start <= offset);
        gaps.rev().find(is_start).map_or(offset, |gap| self.range(gap).start.min(offset))
    }

    pub fn surplus(&self, mark: u8) -> i32 {
        bracket_kind(mark).map_or(0, |kind| self.surplus[kind])
    }

    pub fn are_braces_balanced(&self) -> bool {
        self.surplus(b'{') == 0
    }

    /// What is open at a gap, the innermost last.
    pub fn open_at(&self, gap: usize) -> Vec<Open> {
        let mut walk = Walk::default();
        (0..gap).for_each(|index| _ = walk.read(self, index));
        walk.open
    }

    /// Whether it holds statements or members, rather than values or names.
    pub fn is_block(&self, open: Open) -> bool {
        let before = self.word_before(open.index);
        let is_value = matches!(before, "=" | "(" | "[" | "," | "?" | "return")
            || (before == ":" && !matches!(self.word(self.line_start(open.index)), "case" | "default"));
        open.mark == b'{' && !is_value && !matches!(before, "import" | "export" | "const" | "let")
    }

    /// Whether the line after the gap is indented as if the bracket had been closed before it.
    pub fn is_left_open(&self, open: Open, gap: usize) -> bool {
        let Some(indent) = self.indent(gap).filter(|_| self.surplus(open.mark) > 0) else { return false };
        // Code with no indentation says nothing about where its blocks end.
        let is_outermost_block = self.is_block(open) && open.indent <= self.base_indent();
        let is_outside = indent < open.indent || (indent == open.indent && self.word(gap) != closer(open.mark));
        gap == self.end() || (is_outside && !is_outermost_block)
    }

    /// The line breaks up to `last` at which a bracket seems to have been left open.
    pub fn gaps_left_open(&self, last: usize) -> Vec<usize> {
        let (mut walk, mut gaps) = (Walk::default(), Vec::new());
        for index in 0..last.min(self.end()) {
            walk.read(self, index);
            let depth = walk.open.len();
            while let Some(inner) = walk.open.iter().rposition(|it| it.is_bracket())
                && self.is_left_open(walk.open[inner], index + 1)
            {
                walk.open.truncate(inner);
            }
            gaps.extend((walk.open.len() < depth).then_some(index + 1));
        }
        gaps
    }

    /// The first `}` that is indented too far for the `{` which it would close, or that has none.
    pub fn unopened_brace(&self) -> Option<usize> {
        let mut walk = Walk::default();
        (0..self.end()).filter(|_| self.surplus(b'{') < 0).find(|&index| {
            let closed = walk.read(self, index);
            self.word(index) == "}" && closed.is_none_or(|open| open.indent < self.line_indent(index))
        })
    }
}

#[derive(Default)]
struct Walk {
    open: Vec<Open>,
    indent: u32,
}

impl Walk {
    /// Takes in the next token, and gives the bracket that it closes.
    fn read(&mut self, layout: &Layout<'_>, index: usize) -> Option<Open> {
        if let Some(indent) = layout.indent(index) {
            self.indent = indent;
            while self.open.pop_if(|it| !it.is_bracket() && it.indent >= indent).is_some() {}
        }
        let word = layout.word(index);
        let is_opener = match word {
            "(" | "[" | "{" => true,
            "<" => layout.offset(index) == layout.range(index).start,
            "?" => !matches!(layout.word(index + 1), ":" | "," | ")" | ";"),
            _ => false,
        };
        if is_opener {
            self.open.push(Open { mark: word.as_bytes()[0], index, indent: self.indent, semicolons: 0 });
        }
        if matches!(word, ")" | "]" | "}" | ";") {
            while self.open.pop_if(|it| !it.is_bracket() || (word == "}" && it.mark != b'{')).is_some() {}
        }
        if let Some(inner) = self.open.last_mut() {
            inner.semicolons += u32::from(word == ";");
        }
        let closed = self.open.pop_if(|it| closer(it.mark) == word)?;
        // A `{` after a header of several lines belongs to the line on which the header starts.
        self.indent = self.indent.min(closed.indent);
        Some(closed)
    }
}
