//! The text of the open documents, as the client has it.

use dashmap::DashMap;
use ropey::Rope;
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent, Url};
use typeshade_compiler::Encoding;

#[derive(Default)]
pub struct Documents(DashMap<Url, Rope>);

impl Documents {
    pub fn open(&self, uri: Url, text: &str) -> Rope {
        self.0.entry(uri).insert(Rope::from_str(text)).clone()
    }

    /// The text after the changes, or `None` for a document that is not open.
    pub fn change(&self, uri: &Url, changes: &[TextDocumentContentChangeEvent], encoding: Encoding) -> Option<Rope> {
        let mut text = self.0.get_mut(uri)?;
        changes.iter().for_each(|change| apply(&mut text, change, encoding));
        Some(text.clone())
    }

    pub fn close(&self, uri: &Url) {
        self.0.remove(uri);
    }
}

fn apply(text: &mut Rope, change: &TextDocumentContentChangeEvent, encoding: Encoding) {
    let Some(range) = change.range else { return *text = Rope::from_str(&change.text) };
    let (start, end) = (char_index(text, range.start, encoding), char_index(text, range.end, encoding));
    text.remove(start.min(end)..start.max(end));
    text.insert(start.min(end), &change.text);
}

/// A position past the end of its line or of the text means that end.
fn char_index(text: &Rope, position: Position, encoding: Encoding) -> usize {
    let Some(line) = text.get_line(position.line as usize) else { return text.len_chars() };
    let ending = line.chars_at(line.len_chars()).reversed().take_while(|letter| matches!(letter, '\n' | '\r')).count();
    let line = line.slice(..line.len_chars() - ending);
    let column = position.character as usize;
    text.line_to_char(position.line as usize)
        + match encoding {
            Encoding::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Encoding::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
        }
}

#[cfg(test)]
mod tests {
    use typeshade_compiler::LineIndex;

    use super::*;

    /// This also pins ropey's features: by default it breaks lines at U+2028 and at a form feed.
    #[test]
    fn positions_mean_what_they_mean_to_the_compiler() {
        let text = "a\r\né😀b\rc\u{2028}d\x0ce\n\nf";
        let (rope, lines) = (Rope::from_str(text), LineIndex::new(text.into()));
        for encoding in [Encoding::Utf8, Encoding::Utf16] {
            for (line, column) in (0..7).flat_map(|line| (0..10).map(move |column| (line, column))) {
                let ours = rope.char_to_byte(char_index(&rope, Position::new(line, column), encoding));
                let theirs = lines.offset(typeshade_compiler::Position { line, column }, encoding);
                assert_eq!(ours as u32, theirs, "{line}:{column} in {encoding:?}");
            }
        }
    }
}
