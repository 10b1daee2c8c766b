use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    /// It hides the lines after that of its start, up to and with that of its end. A closing bracket stays visible.
    pub range: TextRange,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    Code,
    Comment,
    Imports,
    Region,
}

pub fn folding_ranges(_: &Snapshot, _: FileId) -> Vec<Fold> {
    todo!()
}
