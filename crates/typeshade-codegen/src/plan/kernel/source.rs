//! What planning asks of a kernel function: as it is written, for its checks, or as its schedule has it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use typeshade_analysis::Analysis;
use typeshade_analysis::effects::{Special, UseKind};
use typeshade_analysis::kernel::Kernel;
use typeshade_analysis::schedule::{Step, host_can_answer};
use typeshade_ir::build::first_free;
use typeshade_ir::plan::ValueName;
use typeshade_ir::{Function, FunctionId, GlobalKind, LocalId, Node, OrderedSet, Root, Stmt, StmtKind, Type};

use crate::plan::signature::extent_name;

/// A *position* is the number of a top-level statement, or of a step among all those of the schedule. The schedule's
/// result comes last.
pub struct Source<'a> {
    pub analysis: &'a Analysis,
    pub id: FunctionId,
    pub function: &'a Function,
    pub facts: &'a Kernel,
    /// Whether its loops may count on no other call's iterations running between their own.
    pub runs_alone: bool,
    /// Whether its tuned passes may need features of the device.
    pub may_use_features: bool,
    /// As in [`crate::plan::PlanOptions`].
    pub keeps_result: bool,
    pub records_console: bool,
    /// By position.
    pub touches: Vec<Touches>,
    /// By position. A step that is no statement has none.
    pub statements: Vec<Option<&'a Stmt>>,
    /// The *variables*: the parameters, the locals outside the loops, and the module variables that the function
    /// writes. An array stands for its length.
    names: FxHashMap<Root, ValueName>,
    declared_at: FxHashMap<Root, usize>,
    /// The last position at which each variable must still have its value.
    last_uses: FxHashMap<Root, usize>,
}

/// What a piece of code does with the variables.
#[derive(Clone, Debug, Default)]
pub struct Touches {
    /// Read, measured or written, in order of first use. A declaration is not among them.
    pub used: OrderedSet<Root>,
    /// Declared or written. An array is here only when its length changes.
    pub written: OrderedSet<Root>,
    /// The arrays whose elements it uses, and the textures, each with whether it writes there.
    pub resources: Vec<(LocalId, bool)>,
    /// The textures whose size it asks for.
    pub measured: OrderedSet<LocalId>,
    pub uses_binding: bool,
    /// Whether it calls `console`.
    pub logs: bool,
}

impl<'a> Source<'a> {
    pub fn written(analysis: &'a Analysis, id: FunctionId) -> Self {
        let function = &analysis.module[id];
        let mut source = Self::new(analysis, id, function, function.body.iter().map(Some).collect(), Vec::new());
        source.note_uses(function.body.iter().map(|stmt| vec![Node::Stmt(stmt)]));
        source
    }

    pub fn scheduled(analysis: &'a Analysis, id: FunctionId) -> Self {
        let schedule = &analysis.kernels[&id].schedule;
        let steps = schedule.all_steps();
        let (mut statements, mut scratches) = (Vec::new(), Vec::new());
        for (position, step) in steps.iter().enumerate() {
            statements.push(if let Step::Once(stmt) = step { Some(stmt) } else { None });
            scratches.extend(if let Step::Scratch { array, .. } = step { Some((*array, position)) } else { None });
        }
        let mut source = Self::new(analysis, id, &schedule.function, statements, scratches);
        let result = schedule.result.iter().map(Node::Expr).collect();
        source.note_uses(steps.iter().map(|step| step.nodes()).chain([result]));
        for (position, step) in steps.iter().enumerate().filter(|(_, step)| matches!(step, Step::Repeat { .. })) {
            source.keep_through(position..position + step.size());
        }
        source
    }

    fn new(
        analysis: &'a Analysis,
        id: FunctionId,
        function: &'a Function,
        statements: Vec<Option<&'a Stmt>>,
        mut declared: Vec<(LocalId, usize)>,
    ) -> Self {
        declared.extend(statements.iter().enumerate().filter_map(|(position, stmt)| match (*stmt)?.kind {
            StmtKind::Let { local, .. } => Some((local, position)),
            _ => None,
        }));
        let locals = function.params.iter().map(|param| param.local).chain(declared.iter().map(|it| it.0));
        let locals = locals.map(|local| (Root::Local(local), &function[local].name, &function[local].ty));
        let globals = analysis.effects[id].written_globals().map(|used| (used.id, &analysis.module[used.id]));
        let globals = globals.filter(|(_, global)| matches!(global.kind, GlobalKind::Private(_)));
        let mut taken = OrderedSet::from_iter([crate::plan::single::RESULT]);
        let mut names = FxHashMap::default();
        for (variable, name, ty) in locals.chain(globals.map(|(id, it)| (Root::Global(id), &it.name, &it.ty))) {
            let name = first_free(name, |name| taken.contains(name));
            taken.insert(name.clone());
            names.insert(variable, if ty.is_runtime_array() { extent_name(&name, ty) } else { name });
        }
        let declared_at = declared.into_iter().map(|(local, position)| (Root::Local(local), position)).collect();
        let (facts, touches, last_uses) = (&*analysis.kernels[&id], Vec::new(), FxHashMap::default());
        Self {
            analysis,
            id,
            function,
            facts,
            runs_alone: true,
            may_use_features: true,
            keeps_result: false,
            records_console: false,
            touches,
            statements,
            names,
            declared_at,
            last_uses,
        }
    }

    fn note_uses(&mut self, code: impl Iterator<Item = Vec<Node<'a>>>) {
        for (position, nodes) in code.enumerate() {
            let touches = self.touches(nodes);
            self.last_uses.extend(touches.used.iter().map(|&variable| (variable, position)));
            self.touches.push(touches);
        }
    }

    /// What a repeated step uses from before the loop, it needs again in the next iteration.
    fn keep_through(&mut self, repeated: Range<usize>) {
        for &variable in self.touches[repeated.clone()].iter().flat_map(|touches| &touches.used) {
            if self.is_declared_before(repeated.start, variable) {
                self.last_uses.entry(variable).and_modify(|last| *last = repeated.end.max(*last));
            }
        }
    }

    pub fn touches<'n>(&self, nodes: impl IntoIterator<Item = Node<'n>>) -> Touches {
        let mut touches = Touches::default();
        for node in nodes {
            self.analysis.effects.uses(node, &mut |used| {
                if !self.is_variable(used.root) {
                    let global = if let Root::Global(id) = used.root { Some(&self.analysis.module[id]) } else { None };
                    touches.uses_binding |=
                        global.is_some_and(|it| it.slot().is_some() || it.kind == GlobalKind::Workgroup);
                    return;
                }
                let is_write = used.kind == UseKind::Write;
                let resource = match (used.root, self.type_of(used.root)) {
                    (Root::Local(local), ty @ Type::Texture(_)) if host_can_answer(&used, ty) => {
                        touches.measured.insert(local);
                        return;
                    }
                    (Root::Local(local), Type::Texture(_) | Type::Sampler { .. }) => Some(local),
                    (Root::Local(local), ty) if ty.is_runtime_array() && used.kind != UseKind::Measure => Some(local),
                    _ => None,
                };
                let Some(resource) = resource else {
                    touches.used.insert(used.root);
                    touches.written.extend(is_write.then_some(used.root));
                    return;
                };
                let is_push = is_write && used.place.is_some_and(|place| place.ty.is_runtime_array());
                touches.written.extend(is_push.then_some(used.root));
                match touches.resources.iter_mut().find(|(listed, _)| *listed == resource) {
                    Some((_, writes)) => *writes |= is_write,
                    None => touches.resources.push((resource, is_write)),
                }
            });
            self.analysis.effects.specials(node, &mut |special, _| touches.logs |= special == Special::Console);
            if let Node::Stmt(stmt) = node
                && let StmtKind::Let { local, .. } = stmt.kind
                && self.is_variable(Root::Local(local))
            {
                touches.written.insert(Root::Local(local));
            }
        }
        touches
    }

    pub fn is_variable(&self, root: Root) -> bool {
        self.names.contains_key(&root)
    }

    /// The key of a variable in the table of values.
    pub fn name(&self, variable: Root) -> &ValueName {
        &self.names[&variable]
    }

    pub fn type_of(&self, variable: Root) -> &'a Type {
        match variable {
            Root::Local(local) => &self.function[local].ty,
            Root::Global(id) => &self.analysis.module[id].ty,
        }
    }

    /// Whether it is an array or a collection, whose contents never go into the state.
    pub fn is_container(&self, variable: Root) -> bool {
        let ty = self.type_of(variable);
        ty.is_runtime_array() || matches!(ty, Type::Collection(_))
    }

    /// The position of a parameter.
    pub fn position(&self, parameter: LocalId) -> usize {
        self.function.params.iter().position(|param| param.local == parameter).expect("it is a parameter")
    }

    pub fn is_used_from(&self, position: usize, variable: Root) -> bool {
        self.last_uses.get(&variable).is_some_and(|&last| last >= position)
    }

    pub fn is_declared_before(&self, position: usize, variable: Root) -> bool {
        self.declared_at.get(&variable).is_none_or(|&declared| declared < position)
    }

    /// Those of `statements` that `is_needed` picks, and those that compute what they or `variables` need.
    pub fn slice(
        &self,
        statements: impl DoubleEndedIterator<Item = usize>,
        mut variables: OrderedSet<Root>,
        is_needed: impl Fn(usize) -> bool,
    ) -> Vec<usize> {
        let mut kept = Vec::new();
        for statement in statements.rev() {
            let touches = &self.touches[statement];
            if is_needed(statement) || touches.written.iter().any(|variable| variables.contains(variable)) {
                variables.extend(&touches.used);
                kept.push(statement);
            }
        }
        kept.reverse();
        kept
    }
}

impl Touches {
    /// Whether the host can run the code, given the variables.
    pub fn suits_host(&self, has: impl Fn(Root) -> bool) -> bool {
        self.resources.is_empty() && !self.uses_binding && self.used.iter().all(|&variable| has(variable))
    }

    /// Whether it writes an element or a texel.
    pub fn stores(&self) -> bool {
        self.resources.iter().any(|&(_, writes)| writes)
    }
}
