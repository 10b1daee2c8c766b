//! Joins a root file and what it reaches into one module.

use typeshade_diagnostics::{Diagnostic, FileId};
use typeshade_ir as ir;

use crate::Db;

/// A root file and what it reaches, as lowered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub module: ir::Module,
    /// Of the root, and of what it reaches in other files. Each is there once, and they are not sorted.
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks and lowers the program of `root`.
pub fn program(_db: &dyn Db, _root: FileId) -> Program {
    todo!()
}
