//! Cuts a file into chunks of whole top-level statements, which are parsed one at a time.
//!
//! Where a chunk ends depends only on the text from its start, which is what lets an edit leave the others alone.

use crate::limits::{MAX_CHAIN, MAX_NESTING};
use crate::scanner::{Token, TokenKind, ends_operand, tokens};

/// What a scan of the first chunk of a text found.
pub(crate) struct Extent {
    /// After its last token and the spaces that follow on that line.
    pub end: u32,
    /// No byte from here on had any bearing on `end`.
    pub looked_to: u32,
    /// Whether it is large or deep enough that it might be past a limit.
    pub needs_gauge: bool,
}

/// Finds the first chunk of `text`, unless only comments are left.
pub(crate) fn first_chunk(text: &str) -> Option<Extent> {
    let mut scanner = tokens(text);
    let first = scanner.next_code()?;
    let mut splitter = Splitter::new(text, first);
    let mut last = first;
    let mut is_at_end = true;
    splitter.read(first);
    while let Some(token) = scanner.next_code() {
        if let Some(indent) = token.indent
            && splitter.ends_before(token, indent, last)
        {
            is_at_end = false;
            break;
        }
        splitter.read(token);
        last = token;
        // Inside brackets, only other brackets and the ends of lines have a bearing on the cut.
        if !splitter.open.is_empty() {
            splitter.tokens += scanner.skip_to_mark();
        }
    }
    let is_unclosed = !splitter.open.is_empty();
    let cut = if is_unclosed {
        splitter.cut_if_unclosed
    } else {
        splitter.lone_export_end.filter(|_| splitter.is_decorating && !is_at_end)
    };
    let end = cut.unwrap_or(last.range.end) as usize;
    let spaces = text[end..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let looked_to = if is_at_end { text.len() + 1 } else { scanner.looked_to() + PEEK };
    let needs_gauge = splitter.tokens > MAX_CHAIN / 2 || splitter.openers > MAX_NESTING;
    Some(Extent { end: (end + spaces) as u32, looked_to: looked_to as u32, needs_gauge })
}

/// How far past a keyword its role is looked for.
const PEEK: usize = 8;

struct Splitter<'a> {
    text: &'a str,
    first: Token,
    open: Vec<u8>,
    open_braces: usize,
    /// Where some were skipped, each of their bytes counts as one.
    tokens: usize,
    /// The most brackets that were open at once, plus every `<`.
    openers: usize,
    deepest: usize,
    is_namespace: bool,
    /// Whether decorators have been read, but not yet the keyword of what they decorate.
    is_decorating: bool,
    has_indented_line: bool,
    /// Where the chunk ends if its brackets turn out not to close: before the first line that looks top-level.
    cut_if_unclosed: Option<u32>,
    /// The end of an `export` on the line above the decorators. The chunk ends there if another `export` follows them.
    lone_export_end: Option<u32>,
}

impl<'a> Splitter<'a> {
    fn new(text: &'a str, first: Token) -> Self {
        Self {
            text,
            first,
            open: Vec::new(),
            open_braces: 0,
            tokens: 0,
            openers: 0,
            deepest: 0,
            is_namespace: false,
            is_decorating: false,
            has_indented_line: false,
            cut_if_unclosed: None,
            lone_export_end: None,
        }
    }

    #[inline]
    fn read(&mut self, token: Token) {
        self.tokens += 1;
        match token.kind {
            TokenKind::Punctuation => self.read_punctuation(self.text.as_bytes()[token.range.start as usize]),
            TokenKind::Word if self.open.is_empty() => {
                let word = token.range.slice(self.text);
                self.is_namespace |= matches!(word, "namespace" | "module" | "global");
                self.is_decorating &= !is_declaration_keyword(word);
            }
            _ => {}
        }
    }

    #[inline]
    fn read_punctuation(&mut self, byte: u8) {
        match byte {
            b'(' | b'[' | b'{' => {
                self.open.push(byte);
                self.open_braces += usize::from(byte == b'{');
                if self.open.len() > self.deepest {
                    self.deepest += 1;
                    self.openers += 1;
                }
            }
            b')' | b']' => _ = self.open.pop_if(|top| *top != b'{'),
            b'}' if self.open_braces > 0 => {
                while self.open.pop() != Some(b'{') {}
                self.open_braces -= 1;
            }
            b'<' => self.openers += 1,
            b'@' if self.open.is_empty() => self.is_decorating = true,
            _ => {}
        }
    }

    /// Whether the chunk ends before `token`, which starts a line.
    fn ends_before(&mut self, token: Token, indent: u32, previous: Token) -> bool {
        let is_after_directive = self.first.kind == TokenKind::String && self.tokens <= 2;
        let is_stage = self.is_stage_decorator(token);
        let starts_entry = is_stage && !self.is_namespace;
        if indent > self.first.indent.unwrap_or(0) && !is_after_directive && !starts_entry {
            self.has_indented_line = true;
            return false;
        }
        let word = token.range.slice(self.text);
        let is_keyword = is_declaration_keyword(word) && self.is_followed_by_name(token);
        if !is_keyword && word != "@" {
            return false;
        }
        let before = previous.range.slice(self.text);
        if self.open.is_empty() {
            if !self.is_decorating {
                self.lone_export_end = (word == "@" && before == "export").then_some(previous.range.end);
            } else if word == "export" && self.lone_export_end.is_some() {
                return true;
            }
            let may_be_value = matches!(word, "function" | "class" | "async" | "abstract" | "@") && !is_stage;
            let is_complete = ends_operand(previous.kind, before) || matches!(before, ";" | ">" | "void");
            let is_modified = is_declaration_keyword(before) || before == "default";
            return !self.is_decorating && !is_modified && (is_complete || !may_be_value);
        }
        // An unfinished decorator belongs to the declaration right below it, unless that has a stage of its own.
        let gap = &self.text[previous.range.end as usize..token.range.start as usize];
        let is_attached = self.is_decorating && !is_stage && gap.matches('\n').count() < 2;
        let is_local = matches!(word, "const" | "let" | "var" | "@") && !is_stage;
        let looks_top_level = !is_local || self.has_indented_line || self.open_braces == 0;
        if looks_top_level && !is_attached {
            self.cut_if_unclosed.get_or_insert(previous.range.end);
        }
        word == "export" && !self.is_namespace && (!self.is_decorating || self.cut_if_unclosed.is_some())
    }

    #[inline]
    fn is_stage_decorator(&self, token: Token) -> bool {
        let after = self.text.as_bytes()[token.range.start as usize..].strip_prefix(b"@");
        after.is_some_and(|it| ["vertex", "fragment", "compute"].iter().any(|stage| it.starts_with(stage.as_bytes())))
    }

    /// Tells `type A` from a field `type: A`.
    fn is_followed_by_name(&self, keyword: Token) -> bool {
        let mut after = self.text.as_bytes()[keyword.range.end as usize..].iter().take(PEEK);
        after.find(|byte| !matches!(byte, b' ' | b'\t')).is_some_and(|byte| {
            byte.is_ascii_alphabetic() || matches!(byte, b'_' | b'$' | b'{' | b'*' | b'@' | b'"' | b'\'' | 0x80..)
        })
    }
}

pub(crate) fn is_declaration_keyword(word: &str) -> bool {
    matches!(word, "export" | "import" | "declare" | "abstract" | "async") || is_naming_keyword(word)
}

/// Whether the word is followed by the name that it declares.
pub(crate) fn is_naming_keyword(word: &str) -> bool {
    matches!(word, "function" | "class" | "interface" | "type" | "enum" | "namespace" | "const" | "let" | "var")
}
