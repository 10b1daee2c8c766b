//! A program in the form that is closest to its text, for a debugger.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typeshade_ir::{FunctionId, Module, SecondName};
use typeshade_sema::Database;
use typeshade_strict::loop_bounds;

use crate::rules::{self, Analysed};
use crate::view::{Scope, View};
use crate::{Program, analysis, linker};

pub struct AsWritten {
    /// That of the analysis, except that a kernel function still calls its array helpers.
    pub module: Module,
    pub second_names: FxHashMap<FunctionId, Vec<SecondName>>,
    /// For each variant, the function that it is a copy of.
    pub originals: FxHashMap<FunctionId, FunctionId>,
}

/// For a program with no errors.
pub fn as_written(db: &Database, program: Program) -> AsWritten {
    let (analysis, program) = (analysis(db, program), rules::settled(db, program));
    let view = View::new(db, Scope::of(db, program), program.root);
    let (second_names, originals) = Default::default();
    let mut written = AsWritten { module: analysis.module.clone(), second_names, originals };
    for (id, strict) in Analysed::of(db, linker::whole(db, program), &view).strict_functions() {
        written.second_names.insert(*id, strict.second_names.clone());
        written.originals.extend(strict.variant_of.map(|original| (*id, original)));
        if analysis.kernels.get(id).is_some_and(|kernel| kernel.inlined.is_some()) {
            let stopped = loop_bounds::stopped(&analysis.module, &analysis.effects, &strict.function, &strict.body);
            written.module.functions.insert(*id, stopped.map_or_else(|| strict.function.clone(), Arc::new));
        }
    }
    written
}
