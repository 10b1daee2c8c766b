//! Indented text that remembers where its parts came from. Every printer writes through it.

use std::fmt::{Display, Write};

use typeshade_diagnostics::{Span, TextRange};

use crate::Mapping;

#[derive(Debug, Default)]
pub struct Writer {
    text: String,
    mappings: Vec<Mapping>,
    depth: usize,
}

/// The start of a part of the text. Give it to [`Writer::end`].
#[must_use]
pub struct Mark {
    start: u32,
    mapping: Option<usize>,
}

impl Writer {
    pub const INDENT: &str = "  ";

    pub fn line(&mut self, text: impl Display) {
        self.text.extend(std::iter::repeat_n(Self::INDENT, self.depth));
        _ = writeln!(self.text, "{text}");
    }

    /// Writes `head {`, and indents what follows.
    pub fn open(&mut self, head: impl Display) {
        let head = head.to_string();
        self.line(format_args!("{head}{}{{", if head.is_empty() { "" } else { " " }));
        self.indent();
    }

    /// Writes `} head {`.
    pub fn reopen(&mut self, head: impl Display) {
        self.dedent();
        self.open(format_args!("}} {head}"));
    }

    pub fn close(&mut self) {
        self.dedent();
        self.line("}");
    }

    pub fn indent(&mut self) {
        self.depth += 1;
    }

    pub fn dedent(&mut self) {
        self.depth = self.depth.saturating_sub(1);
    }

    /// Leaves one empty line, unless the text is empty or ends in one.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Writes any text as `//` comments. It breaks at whatever ends a line in some target language.
    pub fn comment(&mut self, text: &str) {
        for line in text.lines().flat_map(|line| line.split(|c: char| c.is_control() || "\u{2028}\u{2029}".contains(c)))
        {
            // In GLSL a backslash would continue the comment.
            self.line(format!("// {line}").trim_end_matches([' ', '\\']));
        }
    }

    /// Starts, at the next line, a part that stands for `source`.
    pub fn start(&mut self, source: Span) -> Mark {
        let start = (self.text.len() + self.depth * Self::INDENT.len()) as u32;
        let mapping = (!source.is_generated()).then_some(self.mappings.len());
        self.mappings.extend(mapping.map(|_| Mapping { generated: TextRange::empty(start), source }));
        Mark { start, mapping }
    }

    /// Ends a part with the last line written, and gives its range.
    pub fn end(&mut self, mark: Mark) -> TextRange {
        let range = TextRange::new(mark.start, mark.start.max(self.text.trim_end().len() as u32));
        if let Some(mapping) = mark.mapping {
            self.mappings[mapping].generated = range;
        }
        range
    }

    /// The text, and its mappings in the order of their starts.
    pub fn finish(mut self) -> (String, Vec<Mapping>) {
        if self.text.ends_with("\n\n") {
            self.text.pop();
        }
        self.mappings.retain(|mapping| !mapping.generated.is_empty());
        (self.text, self.mappings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_escapes_a_comment() {
        let mut writer = Writer::default();
        writer.comment("one\u{2028}two\r\nthree\u{85}four \\");
        assert_eq!(writer.finish().0, "// one\n// two\n// three\n// four\n");
    }
}
