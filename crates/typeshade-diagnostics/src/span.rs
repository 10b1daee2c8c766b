//! Positions. Inside the compiler they are relative to a top-level item, so that an edit above an item leaves
//! everything known about it valid.

/// A half-open range of UTF-8 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextRange {
    pub start: u32,
    pub end: u32,
}

impl TextRange {
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub const fn empty(at: u32) -> Self {
        Self { start: at, end: at }
    }

    pub const fn len(self) -> u32 {
        self.end.saturating_sub(self.start)
    }

    pub const fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// Whether a cursor at `offset` is inside the range or at one of its ends.
    pub const fn touches(self, offset: u32) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub const fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn cover(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub const fn shifted(self, by: u32) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    /// The text under the range, or nothing when the range does not fit `text`.
    pub fn slice(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

/// A file of a project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// Identifies a top-level item within its file. It survives edits that keep the item's kind and name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ItemKey(pub u32);

impl ItemKey {
    /// Stands for the start of the file. No item has this key.
    pub const FILE: Self = Self(0);
}

/// What a [`Span`] is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Anchor {
    pub file: FileId,
    pub item: ItemKey,
}

impl Anchor {
    pub const fn span(self, range: TextRange) -> Span {
        Span { anchor: self, range }
    }
}

/// A range measured from the start of an item. The default span marks code that has no source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub anchor: Anchor,
    pub range: TextRange,
}

impl Span {
    pub fn contains(self, inner: Self) -> bool {
        self.anchor == inner.anchor && self.range.contains(inner.range)
    }

    pub fn is_generated(self) -> bool {
        self == Self::default()
    }

    pub const fn with_range(self, range: TextRange) -> Self {
        self.anchor.span(range)
    }

    pub const fn start(self) -> Self {
        self.with_range(TextRange::empty(self.range.start))
    }

    pub const fn end(self) -> Self {
        self.with_range(TextRange::empty(self.range.end))
    }
}

/// A range measured from the start of a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    pub file: FileId,
    pub range: TextRange,
}

/// Gives the author's text, for messages and fixes that quote it.
pub trait SourceText {
    fn text(&self, span: Span) -> &str;

    /// Whether `name` might mean something of the program's own at this place.
    fn declares(&self, at: Span, name: &str) -> bool;

    /// The type of the local variable that is declared under this name, as an annotation would spell it.
    fn annotation(&self, name: Span) -> Option<String>;
}
