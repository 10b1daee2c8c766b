//! Byte offsets to lines and columns, and back.

use std::sync::Arc;

use typeshade_diagnostics::TextRange;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The lines of a text. LF, CRLF and CR each end one. Every method clamps what is out of range.
#[derive(Debug)]
pub struct LineIndex {
    text: Arc<str>,
    starts: Vec<u32>,
    is_ascii: bool,
}

impl LineIndex {
    pub fn new(text: Arc<str>) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let starts = std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect();
        Self { starts, is_ascii: text.is_ascii(), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32 - 1
    }

    /// A line without its end.
    pub fn line_range(&self, line: u32) -> TextRange {
        let start_of = |line: usize| self.starts.get(line).copied().unwrap_or(self.text.len() as u32);
        let whole = TextRange::new(start_of(line as usize), start_of(line as usize + 1));
        TextRange::new(whole.start, whole.start + whole.slice(&self.text).trim_end_matches(['\n', '\r']).len() as u32)
    }

    pub fn line(&self, line: u32) -> &str {
        self.line_range(line).slice(&self.text)
    }

    /// What ends the first line, or LF.
    pub fn line_end(&self) -> &str {
        self.starts.get(1).map_or("\n", |&next| TextRange::new(self.line_range(0).end, next).slice(&self.text))
    }

    pub fn position(&self, offset: u32, encoding: Encoding) -> Position {
        let offset = self.text.floor_char_boundary(offset as usize) as u32;
        let line = self.line_of(offset);
        Position { line, column: self.width(TextRange::new(self.starts[line as usize], offset), encoding) }
    }

    /// How many units of `encoding` the range holds.
    pub fn width(&self, range: TextRange, encoding: Encoding) -> u32 {
        match encoding {
            Encoding::Utf16 if !self.is_ascii => range.slice(&self.text).encode_utf16().count() as u32,
            _ => range.len(),
        }
    }

    /// A column inside a character gives that character's start.
    pub fn offset(&self, position: Position, encoding: Encoding) -> u32 {
        let range = self.line_range(position.line);
        let line = range.slice(&self.text);
        let column = position.column as usize;
        let bytes = match encoding {
            Encoding::Utf16 if !self.is_ascii => {
                let mut units = 0;
                let reaches_column = |letter: char| {
                    units += letter.len_utf16();
                    units > column
                };
                line.find(reaches_column).unwrap_or(line.len())
            }
            _ => line.floor_char_boundary(column),
        };
        range.start + bytes as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_both_ways_across_line_ends_and_scripts() {
        let lines = LineIndex::new("a\r\né😀b\rc\u{2028}d\n".into());
        assert_eq!((lines.line_count(), lines.line_end(), lines.line(1)), (4, "\r\n", "é😀b"));
        for (encoding, column) in [(Encoding::Utf16, 3), (Encoding::Utf8, 6)] {
            assert_eq!(lines.position(9, encoding), Position { line: 1, column });
            assert_eq!(lines.offset(Position { line: 1, column }, encoding), 9);
            assert_eq!(lines.offset(Position { line: 1, column: column - 1 }, encoding), 5);
            assert_eq!(lines.offset(Position { line: 0, column: 99 }, encoding), 1);
            assert_eq!(lines.offset(Position { line: u32::MAX, column: 0 }, encoding), 17);
            assert_eq!(lines.position(99, encoding), Position { line: 3, column: 0 });
        }
    }
}
