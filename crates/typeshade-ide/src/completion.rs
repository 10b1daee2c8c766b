use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{Edit, FileId, Location, TextRange};

use crate::Kind;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// What each item replaces: the word, or the inside of the string, that holds the cursor.
    pub range: TextRange,
    /// Best first. The editor filters them by their labels.
    pub items: Vec<Completion>,
    /// Whether typing more may bring other items, so that the editor must ask again.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// Also the text to insert, when there is no snippet or the editor takes none.
    pub label: String,
    pub kind: Kind,
    /// The type of a value, or the parameters and the result of a function.
    pub detail: Option<String>,
    /// Markdown.
    pub documentation: Option<String>,
    /// The text to insert, in the snippet syntax of LSP. An item of [`Kind::Snippet`] is nothing without it.
    pub snippet: Option<String>,
    /// Whether the snippet leaves the cursor among a call's arguments, where signature help is wanted.
    pub opens_call: bool,
    /// The specifier of the file that `edits` import it from.
    pub source: Option<String>,
    /// Edits elsewhere in the file.
    pub edits: Vec<Edit<Location>>,
    pub is_deprecated: bool,
}

/// The characters `.`, `@`, `"`, `'` and `/` should trigger it.
pub fn completions(_: &Snapshot, _: FileId, _offset: u32) -> Completions {
    todo!()
}
