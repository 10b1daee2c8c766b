//! The mistakes that only show in core IR: reads before assignment, loops that never end, bad constants, and
//! unsigned numbers that should be signed.

mod assignment;
mod constants;
mod exports;
mod loops;
mod sizes;
mod unsigned;

use typeshade_diagnostics::{Diagnostic, SourceText};
use typeshade_ir::fold::Folder;
use typeshade_ir::{Definitions, Function, FunctionId, Global};

pub use self::assignment::Params;
pub use self::exports::{RESERVED_EXPORT, check_exports};
use crate::effects::EffectLookup;
use crate::survey::Traits;

pub fn check_global(module: &dyn Definitions, global: &Global, diagnostics: &mut Vec<Diagnostic>) {
    constants::check_global(&Folder::new(module), global, diagnostics);
    sizes::check_global(global, diagnostics);
}

/// The checks that need the author's own declarations, which the object pass changes.
pub fn check_lowered(
    module: &dyn Definitions,
    params: Params<'_, '_>,
    function: &Function,
    traits: Traits,
    diagnostics: &mut Vec<Diagnostic>,
) {
    sizes::check_function(function, traits, diagnostics);
    assignment::check(params, function, traits, diagnostics);
    constants::check_function(&Folder::new(module), function, diagnostics);
}

/// The checks that need to know what calls write.
pub fn check_strict(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    source: &dyn SourceText,
    id: FunctionId,
) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    loops::check(module, effects, &Folder::new(module), id, &module[id], &mut diagnostics);
    unsigned::check(module, effects, source, id, &mut diagnostics);
    diagnostics
}
