use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{Edit, FileId, Location, TextRange};

/// Why a rename is refused, as a message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RenameError(pub String);

pub fn prepare_rename(_: &Snapshot, _: FileId, _offset: u32) -> Result<TextRange, RenameError> {
    todo!()
}
pub fn rename(_: &Snapshot, _: FileId, _offset: u32, _new_name: &str) -> Result<Vec<Edit<Location>>, RenameError> {
    todo!()
}
