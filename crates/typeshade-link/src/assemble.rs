//! Puts the facts of every function of a program together, for the back ends.

use std::sync::Arc;

use typeshade_analysis::Analysis;
use typeshade_analysis::effects::{EffectLookup, Effects};
use typeshade_analysis::kernel::Kernels;
use typeshade_analysis::survey::Survey;
use typeshade_ir::{Access, Export, ExportKind, Function, FunctionKind, Module, Type};
use typeshade_sema::{Database, Query};
use typeshade_strict::{grown, loop_bounds};

use crate::rules::{self, Analysed};
use crate::view::{Scope, View};
use crate::{Program, facts, linker};

/// The strict module of a program, which may have errors, and the facts about it.
pub fn analysis(db: &Database, program: Program) -> &Arc<Analysis> {
    static ANALYSIS: Query<Program, Arc<Analysis>> = Query::comparing("analysis", assemble, |_, _| false);
    ANALYSIS.get(db, &program)
}

/// As [`analysis`], for a program with no errors, with all that a host can call on its classes.
pub fn host_analysis(db: &Database, program: Program) -> &Arc<Analysis> {
    let plain = analysis(db, program);
    let is_struct = |export: &Export| matches!(export.kind, ExportKind::Type { ty: Type::Struct(_), .. });
    if plain.module.exports.iter().any(is_struct) {
        analysis(db, Program { is_for_host: true, ..program })
    } else {
        plain
    }
}

fn assemble(db: &Database, &program: &Program) -> Arc<Analysis> {
    let (is_for_host, plain) = (program.is_for_host, Program { is_for_host: false, ..program });
    let checked = rules::check(db, plain);
    let program = Program { is_for_host, ..rules::settled(db, plain) };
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
    let inlined = kernels.iter().filter_map(|(id, kernel)| Some((id, kernel.inlined.as_ref()?)));
    for (&id, rewritten) in checked.rewritten.iter().chain(inlined) {
        let function = Function { name: module[id].name.clone(), ..Function::clone(rewritten) };
        let (own, body) = effects.of_function(&module, &function, Survey::of(&function));
        effects.replace(id, own, body);
        module.functions.insert(id, Arc::new(function));
    }
    if is_for_host {
        // An inherited member may have an error in this class alone. Nothing in the program calls it then.
        module.functions.retain(|id, _| !(linked.module.functions.contains_key(id) && all.facts(*id).is_broken));
        module.has_errors = false;
    }
    loop_bounds::stop_at_zero(&mut module, &effects, &mut kernels);
    grown::check_indexes(&mut module, &mut effects, &kernels);
    narrow_access(&mut module, &effects);
    Arc::new(Analysis { module, effects, kernels, diagnostics: checked.of_passes.clone() })
}

/// A write that no entry and no kernel function reaches does not make its binding writable.
fn narrow_access(module: &mut Module, effects: &Effects) {
    let is_run = |function: &Function| function.is_kernel() || function.kind == FunctionKind::Entry;
    let roots: Vec<_> = module.functions.iter().filter(|(_, it)| is_run(it)).map(|(&id, _)| &effects[id]).collect();
    for (&id, global) in module.globals.iter_mut().filter(|(_, global)| global.is_inferred && global.is_writable()) {
        let is_written = roots.iter().any(|root| root.global(id).is_some_and(|used| used.is_written));
        if !is_written && !global.ty.contains(&|ty| matches!(ty, Type::Atomic(_))) {
            *global = Arc::new(global.with_access(Access::Read));
        }
    }
}
