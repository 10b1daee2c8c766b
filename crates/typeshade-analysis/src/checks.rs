//! The mistakes that only show in core IR: reads before assignment, loops that never end, bad constants, and
//! unsigned numbers that should be signed.

mod assignment;
mod constants;
mod exports;
mod loops;
mod sizes;
mod unsigned;

use typeshade_ir::Module;
use typeshade_ir::fold::Folder;

use crate::effects::Effects;
use crate::memo::Passes;
use crate::survey::Survey;

/// The checks that need the author's own declarations, which the object pass changes.
pub(crate) fn check_lowered(module: &Module, surveys: &[Survey], passes: &mut Passes<'_>) {
    let folder = Folder::new(module);
    constants::check_globals(module, &folder, &mut passes.diagnostics);
    sizes::check_globals(module, &mut passes.diagnostics);
    exports::check(module, &mut passes.diagnostics);
    for ((&id, function), &Survey { traits, .. }) in module.functions.iter().zip(surveys) {
        passes.step(
            id,
            |steps| &mut steps.checked,
            |diagnostics| {
                sizes::check_function(function, traits, diagnostics);
                assignment::check(module, function, traits, diagnostics);
                constants::check_function(&folder, function, diagnostics);
            },
        );
    }
}

/// The checks that need to know what calls write.
pub(crate) fn check_strict(module: &Module, effects: &Effects, passes: &mut Passes<'_>) {
    let (folder, source) = (Folder::new(module), passes.source);
    for (&id, function) in &module.functions {
        let check = |found: &mut Vec<_>| {
            let mut own = Vec::new();
            loops::check(module, effects, &folder, id, function, &mut own);
            unsigned::check(module, effects, source, id, &mut own);
            found.append(&mut own);
        };
        passes.step(id, |steps| &mut steps.loops, check);
    }
}
