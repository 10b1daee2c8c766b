use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{FileId, TextRange};

use crate::Target;

/// The calls between one function and another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Calls {
    /// The caller of incoming calls, or the callee of outgoing ones.
    pub other: Target,
    /// In the caller's file.
    pub ranges: Vec<TextRange>,
}

/// The function that is named at an offset. The start of its `name_range` is the offset for the other two requests.
pub fn call_item(_: &Snapshot, _: FileId, _offset: u32) -> Option<Target> {
    todo!()
}
pub fn incoming_calls(_: &Snapshot, _: FileId, _offset: u32) -> Vec<Calls> {
    todo!()
}
pub fn outgoing_calls(_: &Snapshot, _: FileId, _offset: u32) -> Vec<Calls> {
    todo!()
}
