//! A scanner that accepts any text. A string, template or comment that is never closed ends with its line.

use typeshade_diagnostics::TextRange;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// An identifier, a keyword or a `#name`.
    Word,
    /// With any letters that follow it, as in `1u`.
    Number,
    String,
    /// A template, or its text up to a `${`, between a `}` and a `${`, or after the last `}`.
    Template,
    Regex,
    /// An operator or a bracket. `>` always stands alone, since `>>` may close two lists of type arguments.
    Punctuation,
    LineComment,
    BlockComment,
    /// A string, template or block comment with no end.
    Unterminated,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub range: TextRange,
    /// The number of bytes of indentation of its line, if nothing but comments stands before it there.
    pub indent: Option<u32>,
}

impl Token {
    pub fn is_comment(self) -> bool {
        matches!(self.kind, TokenKind::LineComment | TokenKind::BlockComment)
    }
}

/// The tokens of `text`, comments included.
pub fn tokens(text: &str) -> Tokens<'_> {
    Tokens {
        text,
        at: 0,
        indent: Some(0),
        previous: None,
        templates: Vec::new(),
        looked_to: 0,
        comments_end: true,
        no_mark_before: 0,
    }
}

pub struct Tokens<'a> {
    text: &'a str,
    at: usize,
    indent: Option<u32>,
    /// The last token that was no comment.
    previous: Option<Token>,
    /// For each open `${`, the number of braces that are open inside it.
    templates: Vec<u32>,
    looked_to: usize,
    /// False once a search for `*/` has failed, so that it is not repeated.
    comments_end: bool,
    /// Where a search for a mark has failed, so that it is not repeated.
    no_mark_before: usize,
}

const LONGEST_REGEX: usize = 256;

const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = matches!(byte as u8, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$');
        byte += 1;
    }
    table
};

/// Where [`Tokens::skip_to_mark`] stops looking: at a mark, or at what only the whole scanner can read.
const ENDS_RUN: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = is_mark(byte as u8) || matches!(byte as u8, b'"' | b'\'' | b'`' | b'/' | b'\n' | b'\r');
        byte += 1;
    }
    table
};

const fn is_mark(byte: u8) -> bool {
    matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b';')
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        self.skip_space();
        let start = self.at;
        let first = *self.text.as_bytes().get(start)?;
        self.at += 1;
        let kind = self.read(first);
        let token = Token { kind, range: TextRange::new(start as u32, self.at as u32), indent: self.indent };
        if !token.is_comment() {
            self.indent = None;
            self.previous = Some(token);
        }
        Some(token)
    }
}

impl Tokens<'_> {
    /// The next token that is no comment.
    #[inline]
    pub fn next_code(&mut self) -> Option<Token> {
        self.find(|token| !token.is_comment())
    }

    /// Passes over the tokens before the next bracket, `<` or `;`, if they are only words, numbers and operators on
    /// this line. Call it after a token that is no comment. Gives how many bytes that was.
    #[inline]
    pub(crate) fn skip_to_mark(&mut self) -> usize {
        if self.at < self.no_mark_before {
            return 0;
        }
        let rest = &self.text.as_bytes()[self.at..];
        let length = rest.iter().position(|&byte| ENDS_RUN[usize::from(byte)]).unwrap_or(rest.len());
        if !is_mark(self.byte(length)) {
            self.no_mark_before = self.at + length;
            return 0;
        }
        self.at += length;
        length
    }

    /// No byte from this offset on has had any bearing on the tokens so far.
    pub(crate) fn looked_to(&self) -> usize {
        self.looked_to.max(self.at + 4)
    }

    #[inline]
    fn byte(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.byte(0) == byte;
        self.at += usize::from(is_next);
        is_next
    }

    fn wide_char(&self) -> Option<char> {
        self.text.get(self.at..)?.chars().next().filter(|it| !it.is_ascii())
    }

    #[inline]
    fn skip_space(&mut self) {
        if self.at == 0 {
            self.at = if self.text.starts_with('\u{feff}') { 3 } else { 0 };
            self.start_line();
        }
        loop {
            match self.byte(0) {
                b' ' | b'\t' | 0x0b | 0x0c => self.at += 1,
                b'\n' | b'\r' => {
                    self.at += 1;
                    self.start_line();
                }
                0x80.. => match self.wide_char() {
                    Some(space) if space.is_whitespace() || space == '\u{feff}' => self.at += space.len_utf8(),
                    _ => return,
                },
                _ => return,
            }
        }
    }

    #[inline]
    fn start_line(&mut self) {
        let start = self.at;
        while matches!(self.byte(0), b' ' | b'\t') {
            self.at += 1;
        }
        self.indent = Some((self.at - start) as u32);
    }

    #[inline]
    fn read(&mut self, first: u8) -> TokenKind {
        match first {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => return self.word(),
            b'(' | b')' | b'[' | b']' | b',' | b';' | b':' | b'@' | b'~' | b'>' => {}
            b'0'..=b'9' => return self.number(first),
            b'.' if self.byte(0).is_ascii_digit() => return self.number(first),
            b'.' if self.byte(0) == b'.' && self.byte(1) == b'.' => self.at += 2,
            b'.' => {}
            b'"' | b'\'' => return self.string(first),
            b'`' => return self.template(),
            b'/' => return self.slash(),
            b'{' => {
                if let Some(braces) = self.templates.last_mut() {
                    *braces += 1;
                }
            }
            b'}' => match self.templates.last_mut() {
                Some(0) => {
                    self.templates.pop();
                    return self.template();
                }
                Some(braces) => *braces -= 1,
                None => {}
            },
            b'=' if self.eat(b'>') => {}
            b'=' | b'!' => _ = self.eat(b'=') && self.eat(b'='),
            b'+' | b'-' => _ = self.eat(first) || self.eat(b'='),
            b'*' | b'&' | b'|' | b'<' => _ = self.eat(first) | self.eat(b'='),
            b'%' | b'^' => _ = self.eat(b'='),
            b'?' if self.eat(b'?') => _ = self.eat(b'='),
            b'?' => _ = !self.byte(1).is_ascii_digit() && self.eat(b'.'),
            b'#' if self.at == 1 && self.byte(0) == b'!' => return self.rest_of_line(TokenKind::LineComment),
            b'#' => return self.word(),
            0x80.. => {
                self.at -= 1;
                let wide = self.wide_char().unwrap_or_default();
                self.at += wide.len_utf8();
                return if swc_ecma_ast::Ident::is_valid_start(wide) { self.word() } else { TokenKind::Unknown };
            }
            _ => return TokenKind::Unknown,
        }
        TokenKind::Punctuation
    }

    #[inline]
    fn word(&mut self) -> TokenKind {
        loop {
            while IS_WORD_BYTE[usize::from(self.byte(0))] {
                self.at += 1;
            }
            if self.byte(0).is_ascii() {
                return TokenKind::Word;
            }
            match self.wide_char().filter(|it| swc_ecma_ast::Ident::is_valid_continue(*it)) {
                Some(letter) => self.at += letter.len_utf8(),
                None => return TokenKind::Word,
            }
        }
    }

    fn number(&mut self, first: u8) -> TokenKind {
        let skip_digits = |this: &mut Self| {
            while matches!(this.byte(0), b'0'..=b'9' | b'_') {
                this.at += 1;
            }
        };
        skip_digits(self);
        if first != b'.' && self.eat(b'.') {
            skip_digits(self);
        }
        if matches!((self.byte(0), self.byte(1)), (b'e' | b'E', b'+' | b'-')) {
            self.at += 2;
        }
        self.word();
        TokenKind::Number
    }

    fn rest_of_line(&mut self, kind: TokenKind) -> TokenKind {
        let rest = &self.text.as_bytes()[self.at..];
        self.at += rest.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
        kind
    }

    fn string(&mut self, quote: u8) -> TokenKind {
        while let Some(&byte) = self.text.as_bytes().get(self.at).filter(|byte| !matches!(byte, b'\n' | b'\r')) {
            self.at += 1;
            if byte == quote {
                return TokenKind::String;
            }
            if byte == b'\\' {
                _ = self.eat(quote) || self.eat(b'\\') || (self.eat(b'\r') | self.eat(b'\n'));
            }
        }
        TokenKind::Unterminated
    }

    fn template(&mut self) -> TokenKind {
        let start = self.at;
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            self.at += 1;
            match byte {
                b'`' => return TokenKind::Template,
                b'$' if self.eat(b'{') => {
                    self.templates.push(0);
                    return TokenKind::Template;
                }
                b'\\' => self.at += 1,
                _ => {}
            }
        }
        self.looked_to = self.text.len() + 1;
        self.at = start;
        self.rest_of_line(TokenKind::Unterminated)
    }

    fn slash(&mut self) -> TokenKind {
        if self.eat(b'/') {
            return self.rest_of_line(TokenKind::LineComment);
        }
        if self.eat(b'*') {
            return self.block_comment();
        }
        let follows_operand = self.previous.is_some_and(|token| ends_operand(token.kind, token.range.slice(self.text)));
        if !follows_operand && let Some(length) = self.regex_length() {
            self.at += length;
            self.word();
            return TokenKind::Regex;
        }
        self.eat(b'=');
        TokenKind::Punctuation
    }

    fn block_comment(&mut self) -> TokenKind {
        let rest = &self.text[self.at..];
        if self.comments_end
            && let Some(length) = rest.find("*/")
        {
            self.at += length + 2;
            return TokenKind::BlockComment;
        }
        self.comments_end = false;
        self.looked_to = self.text.len() + 1;
        self.rest_of_line(TokenKind::Unterminated)
    }

    fn regex_length(&mut self) -> Option<usize> {
        self.looked_to = self.looked_to.max(self.at + LONGEST_REGEX + 1);
        let (mut length, mut is_in_class) = (0, false);
        while length < LONGEST_REGEX {
            match self.byte(length) {
                0 | b'\n' | b'\r' => break,
                b'/' if !is_in_class => return Some(length + 1),
                b'\\' => length += 1,
                b'[' => is_in_class = true,
                b']' => is_in_class = false,
                _ => {}
            }
            length += 1;
        }
        None
    }
}

/// Whether an expression can end with this token.
pub(crate) fn ends_operand(kind: TokenKind, text: &str) -> bool {
    match kind {
        TokenKind::Word => !is_prefix_word(text) && !is_infix_word(text),
        TokenKind::Punctuation => matches!(text, ")" | "]" | "}" | "++" | "--" | "!"),
        TokenKind::Template => text.ends_with('`'),
        _ => true,
    }
}

pub(crate) fn is_prefix_word(word: &str) -> bool {
    matches!(
        word,
        "new" | "typeof" | "void" | "delete" | "await" | "yield" | "keyof" | "readonly" | "case" | "else" | "do"
    )
}

pub(crate) fn is_infix_word(word: &str) -> bool {
    matches!(word, "as" | "satisfies" | "in" | "instanceof" | "extends" | "implements")
}

/// Whether the first statement of `text` is `"use typeshade"`. Only the start of the text is read.
pub fn has_directive(text: &str) -> bool {
    let mut tokens = tokens(text);
    tokens.next_code().is_some_and(|it| matches!(it.range.slice(text), "\"use typeshade\"" | "'use typeshade'"))
        && tokens.next_code().is_none_or(|next| next.indent.is_some() || next.range.slice(text) == ";")
}

/// The text of the `/** … */` comment before the declaration that starts at `offset`, without its stars.
pub fn doc_comment(text: &str, offset: u32) -> Option<String> {
    // Only a forward scan can tell a comment from the inside of a string or of another comment.
    let before = tokens(text.get(..offset as usize)?).filter(|it| it.kind != TokenKind::LineComment).last()?;
    let inside = before.range.slice(text).strip_prefix("/**")?.strip_suffix("*/")?;
    let lines = inside.lines().map(|line| {
        let line = line.trim();
        line.strip_prefix("* ").unwrap_or(if line == "*" { "" } else { line })
    });
    Some(lines.collect::<Vec<_>>().join("\n").trim().to_owned()).filter(|doc| !doc.is_empty())
}
