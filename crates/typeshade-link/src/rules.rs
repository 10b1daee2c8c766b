//! The findings of a program: those of each function and global that is linked, and those that take them all.

use rustc_hash::FxHashSet;
use typeshade_analysis::{capabilities, checks, stages};
use typeshade_diagnostics::{Diagnostic, Span};
use typeshade_ir::{DerivativeUniformity, ExportKind, FunctionId, GlobalId, Module, OrderedSet};
use typeshade_sema::{Database, Query};

use crate::derivatives::{self, Rewritten};
use crate::facts::{self, FunctionFacts};
use crate::linker::{self, Linked};
use crate::view::{Scope, Unit, View};
use crate::writable::{self, Writable};
use crate::{Program, Setting, reach};

/// What checking a program finds, in the root and in what it reaches of other files. The lists are not sorted.
pub struct Checked {
    /// Of the checker and the linker.
    pub of_source: Vec<Diagnostic>,
    /// Of the passes over core IR.
    pub of_passes: Vec<Diagnostic>,
    /// Whether the program would be refused without its `@diagnostic`.
    pub needs_diagnostic_filter: bool,
    /// Callees first. They include each function that has an error, and its callers.
    pub functions: Vec<NotableFunction>,
    /// The read-only bindings whose access is inferred, and that it writes.
    wanted: Vec<GlobalId>,
    pub(crate) rewritten: Rewritten,
}

pub struct NotableFunction {
    pub id: FunctionId,
    pub extent: Span,
    pub has_errors: bool,
    pub callees: Vec<FunctionId>,
}

impl Checked {
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.of_source.iter().chain(&self.of_passes)
    }
}

pub fn check(db: &Database, program: Program) -> &Checked {
    checked(db, settled(db, program))
}

/// The program with the access of its bindings inferred.
pub(crate) fn settled(db: &Database, program: Program) -> Program {
    let writable = Writable::of(db, checked(db, program).wanted.clone());
    Program { setting: Setting { writable, ..program.setting }, ..program }
}

fn checked(db: &Database, program: Program) -> &Checked {
    static CHECKED: Query<Program, Checked> = Query::comparing("check", run, |_, _| false);
    fn run(db: &Database, &program: &Program) -> Checked {
        match reach::notable_items(db, program) {
            Some(_) => check_linked(db, program, &linker::notable(db, program)),
            None => check_linked(db, program, linker::whole(db, program)),
        }
    }
    CHECKED.get(db, &program)
}

fn check_linked(db: &Database, program: Program, linked: &Linked) -> Checked {
    let (module, view) = (&linked.module, &View::new(db, Scope::of(db, program), program.root));
    let all = Analysed::of(db, linked, view);
    let in_emit_order = || module.functions.keys().map(|&id| all.facts(id));

    let mut found: Vec<Diagnostic> =
        module.globals.values().flat_map(|it| facts::global_diagnostics(view, it)).collect();
    checks::check_exports(module, &mut found);
    found.extend_from_slice(&linked.order.diagnostics);
    found.extend(in_emit_order().flat_map(|facts| facts.diagnostics.iter().cloned()));
    // The copies of one function, such as a generic's instances, repeat its mistakes.
    let mut seen = FxHashSet::default();
    found.retain(|diagnostic| seen.insert((diagnostic.rule, diagnostic.at)));

    stages::check(module, view, view, &mut found);
    let order: OrderedSet<FunctionId> = all.strict_functions().map(|(id, _)| *id).collect();
    let order = Vec::from_iter(order);
    let check_uniformity = |setting| derivatives::check(view, &module.entries, &order, setting);
    let (of_uniformity, rewritten) = check_uniformity(module.derivative_uniformity);
    let needs_diagnostic_filter = match module.derivative_uniformity {
        DerivativeUniformity::Required => !of_uniformity.is_empty(),
        _ => !check_uniformity(DerivativeUniformity::Required).0.is_empty(),
    };
    found.extend(of_uniformity);
    found.extend(in_emit_order().flat_map(|facts| facts.proof_diagnostics.iter().cloned()));
    found.extend(module.entries.iter().flat_map(|entry| facts::races(db, view.unit(entry.function), entry)).cloned());
    capabilities::check(module, view, view, &|id| view.is_all_glsl(id), &mut found);

    let notable = |&id: &FunctionId| NotableFunction {
        id,
        extent: module[id].extent,
        has_errors: module[id].has_errors,
        callees: linker::calls(db, id).iter().map(|&(callee, _)| callee).collect(),
    };
    let functions = linked.order.callees_first.iter().map(notable).collect();
    let wanted = in_emit_order().flat_map(|facts| writable::wanted(view, &facts.own().effects)).collect();
    Checked {
        of_source: linked.diagnostics.clone(),
        of_passes: found,
        needs_diagnostic_filter,
        functions,
        wanted,
        rewritten,
    }
}

/// The facts of the functions of a linked module, callees first.
pub(crate) struct Analysed<'db>(typeshade_ir::OrderedMap<FunctionId, &'db FunctionFacts>);

impl<'db> Analysed<'db> {
    pub fn of(db: &'db Database, linked: &Linked, view: &View<'db>) -> Self {
        let facts = |&id: &FunctionId| {
            let unit = view.unit(id);
            let facts = view.facts(unit);
            match facts.depends_on_callers && is_only_for_host(db, &linked.module, id) {
                true => (id, view.facts(Unit { is_only_for_host: true, ..unit })),
                false => (id, facts),
            }
        };
        Self(linked.order.callees_first.iter().map(facts).collect())
    }

    pub fn facts(&self, id: FunctionId) -> &'db FunctionFacts {
        self.0[&id]
    }

    /// A variant that several functions have made comes once for each.
    pub fn strict_functions(&self) -> impl Iterator<Item = &'db (FunctionId, typeshade_strict::objects::Strict)> {
        self.0.values().flat_map(|facts| &facts.functions)
    }
}

/// A function for which this matters has an error otherwise, so it and its callers are always linked.
fn is_only_for_host(db: &Database, module: &Module, id: FunctionId) -> bool {
    let is_exported = |kind: &ExportKind| matches!(*kind, ExportKind::Function { id: exported, .. } if exported == id);
    let mut calls = module.functions.keys().flat_map(|&caller| linker::calls(db, caller));
    module.exports.iter().any(|export| is_exported(&export.kind)) && calls.all(|&(callee, _)| callee != id)
}
