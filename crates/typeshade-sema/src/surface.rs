//! What a program shows to a pipeline: decorators, directives, entries and the names that a host sees.

use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, FileId, Span};
use typeshade_ir as ir;

use crate::{Db, DefId};

/// The findings on a file's decorators, directives and host-visible names. Those on stage IO come from [`entries`].
pub fn check(_db: &dyn Db, _file: FileId) -> Vec<Diagnostic> {
    Vec::new()
}

/// Describes the entries of one program, given as the declarations with a stage decorator, and checks their IO.
pub fn entries(_db: &dyn Db, _defs: &[DefId], _diagnostics: &mut Vec<Diagnostic>) -> Vec<ir::Entry> {
    Vec::new()
}

/// The overrides that an entry's workgroup size names. The module must hold them.
pub fn extent_overrides(_db: &dyn Db, _entry: DefId) -> Vec<DefId> {
    Vec::new()
}

/// The extent of a kernel function's `@workgroup_size`, with the decorator's span.
pub fn kernel_workgroup_size(_db: &dyn Db, _function: DefId) -> Option<(u32, Span)> {
    None
}

/// The known extensions that a file's `"enable …"` directives name.
pub fn enables(_db: &dyn Db, _file: FileId) -> Vec<(SmolStr, Span)> {
    Vec::new()
}

/// What a file's `@diagnostic` decorators ask for.
pub fn derivative_uniformity(_db: &dyn Db, _file: FileId) -> ir::DerivativeUniformity {
    ir::DerivativeUniformity::Required
}
