use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};

use crate::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SemanticToken {
    /// One name, on one line.
    pub range: TextRange,
    pub kind: Kind,
    pub modifiers: Modifiers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub is_declaration: bool,
    pub is_readonly: bool,
    pub is_static: bool,
    pub is_abstract: bool,
    /// The language supplies it.
    pub is_builtin: bool,
    /// It is assigned here.
    pub is_modified: bool,
}

/// The names in a range of a file, in order and without overlaps.
pub fn semantic_tokens(_: &Snapshot, _: FileId, _range: TextRange) -> Vec<SemanticToken> {
    todo!()
}
