//! The mistakes that only show in core IR: reads before assignment, loops that never end, and bad constants.

mod assignment;
mod constants;
mod loops;
mod sizes;

use typeshade_diagnostics::Diagnostic;
use typeshade_ir::Module;
use typeshade_ir::fold::Folder;

use crate::effects::Effects;

/// The checks that need the author's own declarations, which the object pass changes.
pub fn check_lowered(module: &Module, diagnostics: &mut Vec<Diagnostic>) {
    let folder = Folder::new(module);
    constants::check_globals(module, &folder, diagnostics);
    sizes::check_globals(module, diagnostics);
    for function in module.functions.values() {
        sizes::check_function(function, diagnostics);
        assignment::check(module, function, diagnostics);
        constants::check_function(&folder, function, diagnostics);
    }
}

/// The checks that need to know what calls write.
pub fn check_strict(module: &Module, effects: &Effects, diagnostics: &mut Vec<Diagnostic>) {
    let folder = Folder::new(module);
    for function in module.functions.values() {
        loops::check(module, effects, &folder, function, diagnostics);
    }
}
