//! Byte offsets to lines and columns, and back.

use std::ops::Range;
use std::sync::Arc;

use crate::TextRange;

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
#[derive(Debug, PartialEq, Eq)]
pub struct LineIndex {
    text: Arc<str>,
    starts: Vec<u32>,
    is_ascii: bool,
}

impl LineIndex {
    pub fn new(text: Arc<str>) -> Self {
        let starts = std::iter::once(0).chain(starts_within(&text, 0..text.len())).collect();
        Self { starts, is_ascii: text.is_ascii(), text }
    }

    /// Gives what [`Self::new`] gives, but searches only the part of `text` that differs.
    pub fn edited(&self, text: Arc<str>) -> Self {
        let (old_length, new_length) = (self.text.len(), text.len());
        let (prefix, suffix) = common_ends(self.text.as_bytes(), text.as_bytes());
        // The byte before the change may be a CR that gains or loses its LF.
        let (first, suffix) = (prefix.saturating_sub(1), suffix.min(old_length.min(new_length) - prefix));
        let count_up_to = |offset: usize| self.starts.partition_point(|&start| start as usize <= offset);
        let mut starts = self.starts[..count_up_to(first)].to_vec();
        starts.extend(starts_within(&text, first..new_length - suffix));
        let later = &self.starts[count_up_to(old_length - suffix)..];
        starts.extend(later.iter().map(|&start| (start as usize + new_length - old_length) as u32));
        let unknown = if self.is_ascii { &text.as_bytes()[first..new_length - suffix] } else { text.as_bytes() };
        Self { starts, is_ascii: unknown.is_ascii(), text }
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

/// The start of the line after each line end in `range`.
fn starts_within(text: &str, range: Range<usize>) -> impl Iterator<Item = u32> {
    let (bytes, first) = (text.as_bytes(), range.start);
    let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[range]).map(move |at| first + at);
    ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at as u32 + 1)
}

/// The lengths of the common prefix and the common suffix, which may overlap.
pub fn common_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    const BLOCK: usize = 256;
    let blocks = old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    let prefix = blocks + old[blocks..].iter().zip(&new[blocks..]).take_while(|(a, b)| a == b).count();
    let blocks = old.rchunks_exact(BLOCK).zip(new.rchunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    let (old, new) = (&old[..old.len() - blocks], &new[..new.len() - blocks]);
    (prefix, blocks + old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_index_equals_a_new_one() {
        let texts = (0..5usize.pow(4)).map(|n| [1, 5, 25, 125].map(|d| ["", "a", "é", "\r", "\n"][n / d % 5]).concat());
        let texts: Vec<Arc<str>> = texts.map(Arc::from).collect();
        for (old, new) in texts.iter().flat_map(|old| texts.iter().map(move |new| (old, new))) {
            assert_eq!(LineIndex::new(old.clone()).edited(new.clone()), LineIndex::new(new.clone()), "from {old:?}");
        }
    }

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
