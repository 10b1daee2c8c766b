use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};

use crate::Target;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Navigation {
    /// The name at the cursor.
    pub origin: TextRange,
    /// At least one. A file may be a built-in module, which is not on disk.
    pub targets: Vec<Target>,
}

pub fn definitions(_: &Snapshot, _: FileId, _offset: u32) -> Option<Navigation> {
    todo!()
}
pub fn type_definitions(_: &Snapshot, _: FileId, _offset: u32) -> Option<Navigation> {
    todo!()
}
pub fn implementations(_: &Snapshot, _: FileId, _offset: u32) -> Option<Navigation> {
    todo!()
}
