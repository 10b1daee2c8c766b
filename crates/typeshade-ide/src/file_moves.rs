use std::path::PathBuf;

use typeshade_compiler::Snapshot;
use typeshade_diagnostics::{Edit, Location};

/// The edits that keep imports right when files or folders move, each from a canonical path to another. Ask before
/// the move: the edits are for the files where they are now.
pub fn imports_after_move(_: &Snapshot, _moves: &[(PathBuf, PathBuf)]) -> Vec<Edit<Location>> {
    todo!()
}
