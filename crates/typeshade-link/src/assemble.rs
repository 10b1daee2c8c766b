//! Puts the facts of every function of a program together, for the back ends.

use std::sync::Arc;

use typeshade_analysis::Analysis;
use typeshade_analysis::effects::{EffectLookup, Effects};
use typeshade_analysis::kernel::Kernels;
use typeshade_analysis::survey::Survey;
use typeshade_ir::Function;
use typeshade_sema::{Database, Query};
use typeshade_strict::loop_bounds;

use crate::rules::{self, Analysed};
use crate::view::{Scope, View};
use crate::{Program, facts, linker};

/// The strict module of a program, which may have errors, and the facts about it.
pub fn analysis(db: &Database, program: Program) -> &Arc<Analysis> {
    static ANALYSIS: Query<Program, Arc<Analysis>> = Query::comparing("analysis", assemble, |_, _| false);
    ANALYSIS.get(db, &program)
}

fn assemble(db: &Database, &program: &Program) -> Arc<Analysis> {
    let (linked, view) = (linker::whole(db, program), View::new(db, Scope::of(db, program), program.root));
    let all = Analysed::of(db, linked, &view);
    let (mut module, mut effects) = (linked.module.clone(), Effects::default());
    for (id, strict) in all.strict_functions() {
        if effects.get(*id).is_some() {
            continue;
        }
        // Names and the order of globals are the program's, and the facts may be shared with other programs.
        let (mut function, mut own) = (strict.function.clone(), strict.effects.clone());
        let name = &linked.module[strict.variant_of.unwrap_or(*id)].name;
        if function.name != *name {
            Arc::make_mut(&mut function).name = name.clone();
        }
        own.globals.sort_by_key(|used| module.globals.get_index_of(&used.id));
        module.functions.insert(*id, function);
        effects.insert(*id, own, strict.body.clone());
    }
    let candidates = linked.module.functions.iter().filter(|(_, function)| function.is_kernel());
    let proved = candidates.filter_map(|(&id, _)| Some((id, facts::kernel(db, view.unit(id))?.clone())));
    let mut kernels: Kernels = proved.collect();
    for (&id, inlined) in kernels.iter().filter_map(|(id, kernel)| Some((id, kernel.inlined.as_ref()?))) {
        let function = Function { name: module[id].name.clone(), ..Function::clone(inlined) };
        let (own, body) = effects.of_function(&module, &function, Survey::of(&function));
        effects.replace(id, own, body);
        module.functions.insert(id, Arc::new(function));
    }
    loop_bounds::stop_at_zero(&mut module, &effects, &mut kernels);
    Arc::new(Analysis { module, effects, kernels, diagnostics: rules::check(db, program).of_passes.clone() })
}
