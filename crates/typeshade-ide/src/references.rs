use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, Location};

use crate::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub at: Location,
    pub role: Role,
}

/// The uses, in all loaded files, of what is named at an offset. Its declarations are among them.
pub fn references(_: &Snapshot, _: FileId, _offset: u32) -> Vec<Reference> {
    todo!()
}
pub fn highlights(_: &Snapshot, _: FileId, _offset: u32) -> Vec<Reference> {
    todo!()
}
