//! A view, or a piece of one: text whose names lead back to the source.

use typeshade_diagnostics::{Span, TextRange};

use crate::Mapping;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub text: String,
    /// From each declared name to the name in the source, in the order of the text.
    pub mappings: Vec<Mapping>,
}

impl View {
    /// A name that is declared at `source`, unless the compiler made it up.
    pub(super) fn name(text: &str, source: Option<Span>) -> Self {
        let generated = TextRange::new(0, text.len() as u32);
        let mapping = source.filter(|it| !it.is_generated()).map(|source| Mapping { generated, source });
        Self { text: text.to_owned(), mappings: Vec::from_iter(mapping) }
    }

    pub(super) fn joined(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        parts.into_iter().reduce(|all, part| all.then(separator).then(part)).unwrap_or_default()
    }

    pub(super) fn then(mut self, next: impl Into<Self>) -> Self {
        self.push(next);
        self
    }

    pub(super) fn push(&mut self, next: impl Into<Self>) {
        let (next, start) = (next.into(), self.text.len() as u32);
        let moved =
            next.mappings.iter().map(|it| Mapping { generated: it.generated.shifted(start), source: it.source });
        self.mappings.extend(moved);
        self.text += &next.text;
    }
}

impl From<String> for View {
    fn from(text: String) -> Self {
        Self { text, mappings: Vec::new() }
    }
}

impl From<&str> for View {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
