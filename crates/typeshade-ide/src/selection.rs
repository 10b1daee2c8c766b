use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};

/// The ranges around an offset, each inside the next. The last is the whole file.
pub fn selection_ranges(_: &Snapshot, _: FileId, _offset: u32) -> Vec<TextRange> {
    todo!()
}
