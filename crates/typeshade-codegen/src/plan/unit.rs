//! A module that planning adds functions, globals and entries to.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};
use typeshade_analysis::Analysis;
use typeshade_diagnostics::Span;
use typeshade_ir::build::{Builder, Callee, Operand, generated};
use typeshade_ir::{
    Entry, Expr, ExprKind, Extent, FunctionId, FunctionKind, Global, GlobalId, GlobalKind, IoBinding, Module, Slot,
    Stage, StageIo, StageValue, Type, fingerprint,
};

use super::guards::Guards;
use crate::legalize::next_slot;
use crate::legalize::prune::reached_from;

pub struct Unit {
    pub module: Module,
    /// What goes before a name that is taken, such as the kernel function's own name.
    pub owner: SmolStr,
    pub guards: Guards,
    taken: FxHashSet<SmolStr>,
    /// For each name that was wanted, the number of its last namesake.
    last_numbers: FxHashMap<SmolStr, u32>,
    next_slot: Slot,
}

impl Unit {
    pub fn new(module: Module, next_slot: Slot) -> Self {
        let functions = module.functions.values().map(|function| function.name.clone());
        let taken = functions.chain(module.globals.values().map(|global| global.name.clone())).collect();
        Self {
            module,
            owner: SmolStr::default(),
            guards: Guards::default(),
            taken,
            last_numbers: FxHashMap::default(),
            next_slot,
        }
    }

    /// What a plain function or an entry reaches, with all of the author's slots.
    pub fn for_function(analysis: &Analysis, id: FunctionId) -> Self {
        let module = reached(analysis, id);
        let slot = next_slot(&module);
        Self::new(module, slot)
    }

    /// Only what a kernel function reaches, so that its passes have the slots to themselves.
    pub fn for_kernel(analysis: &Analysis, id: FunctionId) -> Self {
        Self::new(reached_from(&reached(analysis, id), [id]), Slot::default())
    }

    fn claim(&mut self, name: &str) -> SmolStr {
        let needs_owner = self.taken.contains(name) && !self.owner.is_empty() && !name.starts_with(&*self.owner);
        let wanted = if needs_owner { format!("{}_{name}", self.owner) } else { name.to_owned() };
        // Counting from 1 each time would be quadratic in a function with many loops.
        let number = self.last_numbers.entry(wanted.as_str().into()).or_insert(1);
        let mut name = SmolStr::new(&wanted);
        while self.taken.contains(&name) {
            *number += 1;
            name = format_smolstr!("{wanted}_{number}");
        }
        self.taken.insert(name.clone());
        name
    }

    pub fn add_function(&mut self, builder: Builder) -> Callee {
        let mut function = builder.finish();
        function.name = self.claim(&function.name);
        let callee = Callee { id: FunctionId(fingerprint(&("plan", &function.name))), result: function.result.clone() };
        self.module.functions.insert(callee.id, Arc::new(function));
        callee
    }

    pub fn add_entry(&mut self, entry: EntryBuilder) -> FunctionId {
        let function = self.add_function(entry.code).id;
        let workgroup_size = [entry.workgroup_size, entry.workgroup_height, 1].map(Extent::Fixed);
        let inputs = entry.inputs;
        self.module.entries.push(Entry { function, stage: Stage::Compute, workgroup_size, inputs, output: None });
        function
    }

    pub fn add_global(&mut self, name: &str, ty: Type, kind: GlobalKind) -> Expr {
        let name = self.claim(name);
        let id = GlobalId(fingerprint(&("plan", &name)));
        self.module.globals.insert(id, Arc::new(Global::generated(name, ty.clone(), kind)));
        generated(ExprKind::Global(id), ty)
    }

    pub fn next_slot(&mut self) -> Slot {
        let slot = self.next_slot;
        self.next_slot.binding = slot.binding.saturating_add(1);
        slot
    }
}

fn reached(analysis: &Analysis, id: FunctionId) -> Module {
    let module = &analysis.module;
    let functions = analysis.effects.reachable([id]).into_iter().map(|id| (id, module.functions[&id].clone()));
    Module {
        functions: functions.collect(),
        globals: module.globals.clone(),
        entries: module.entry(id).cloned().into_iter().collect(),
        exports: Vec::new(),
        enables: module.enables.clone(),
        derivative_uniformity: module.derivative_uniformity,
        has_errors: module.has_errors,
    }
}

/// A compute entry that is being written.
pub struct EntryBuilder {
    pub code: Builder,
    workgroup_size: u32,
    workgroup_height: u32,
    inputs: Vec<StageIo>,
}

/// Where an invocation stands.
pub struct Position {
    /// Counted along the rows of the dispatch.
    pub workgroup: Expr,
    pub lane: Expr,
    /// The extents of the dispatch.
    pub grid: Expr,
}

impl EntryBuilder {
    /// `origin` is what the source map gives for it.
    pub fn new(mut code: Builder, workgroup_size: u32, origin: Span) -> Self {
        let function = &mut code.function;
        (function.kind, function.origin, function.extent) = (FunctionKind::Entry, origin, origin);
        Self { code, workgroup_size, workgroup_height: 1, inputs: Vec::new() }
    }

    pub fn input(&mut self, name: &str, builtin: &'static str) -> Expr {
        self.inputs.push(StageIo::Value(IoBinding::Builtin { name: builtin, is_invariant: false }));
        self.code.param(name, StageValue::named(builtin).and_then(|value| value.ty.clone()).unwrap_or(Type::Invalid))
    }

    pub fn lane(&mut self) -> Expr {
        self.input("lane", "local_invocation_index")
    }

    /// Gives the workgroup this many rows. Gives its place in the dispatch and the invocation's in it, as vectors.
    pub fn in_rows(&mut self, height: u32) -> [Expr; 2] {
        self.workgroup_height = height;
        [self.input("group", "workgroup_id"), self.input("lane", "local_invocation_id")]
    }

    pub fn position(&mut self) -> Position {
        let (cell, grid, lane) =
            (self.input("cell", "workgroup_id"), self.input("grid", "num_workgroups"), self.lane());
        let number = (&cell).component(1).times((&grid).component(0)).plus(cell.component(0));
        Position { workgroup: self.code.constant("group", number), lane, grid }
    }
}
