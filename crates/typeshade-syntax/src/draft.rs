//! The text that swc reads: that of a chunk, with any repairs, and the way back to the author's offsets.

use std::borrow::Cow;

use typeshade_diagnostics::TextRange;

/// A name for swc to read where the author has written none. It maps back to an empty range.
pub(crate) const PLACEHOLDER: &str = " _ ";

#[derive(Clone)]
pub(crate) struct Draft<'a> {
    text: Cow<'a, str>,
    /// What was inserted, as ranges of `text`, in order.
    insertions: Vec<TextRange>,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: Cow::Borrowed(text), insertions: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn insert(&mut self, at: u32, text: &str) {
        self.text.to_mut().insert_str(at as usize, text);
        let length = text.len() as u32;
        let index = self.insertions.partition_point(|it| it.end < at);
        if self.insertions.get(index).is_none_or(|it| it.start > at) {
            self.insertions.insert(index, TextRange::empty(at));
        }
        self.insertions[index].end += length;
        for later in &mut self.insertions[index + 1..] {
            *later = later.shifted(length);
        }
    }

    /// Overwrites a range with spaces, so that no offset moves.
    pub fn blank(&mut self, range: TextRange) {
        let spaces: String = range.slice(&self.text).bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }).collect();
        self.text.to_mut().replace_range(range.start as usize..range.end as usize, &spaces);
    }

    /// The author's offset for one of the draft.
    #[inline]
    pub fn original(&self, offset: u32) -> u32 {
        let inserted = self.insertions.iter().map(|it| offset.clamp(it.start, it.end) - it.start);
        offset - inserted.sum::<u32>()
    }

    #[inline]
    pub fn original_range(&self, range: TextRange) -> TextRange {
        TextRange::new(self.original(range.start), self.original(range.end))
    }
}
