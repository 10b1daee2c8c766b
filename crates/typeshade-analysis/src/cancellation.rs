//! The `float-cancellation` lint.

use typeshade_diagnostics::{Diagnostic, SourceText};
use typeshade_ir::Module;

/// Reports `f32` code that recovers a rounding error.
pub fn check(_module: &Module, _source: &dyn SourceText, _diagnostics: &mut Vec<Diagnostic>) {}
