//! Follows the classes of locals and of the control flow through one function.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use typeshade_diagnostics::Span;
use typeshade_ir::{
    Access, BinaryOp, Builtin, BuiltinClass, Case, Child, Definitions, Entry, Expr, ExprKind, Function, FunctionId,
    IoBinding, LocalId, Loop, OrderedMap, Root, Scalar, Stage, StageIo, Stmt, StmtKind, TextureClass, TextureType,
    Type,
};

use super::class::{Class, Flow, Level};
use super::{is_involved, needs_uniform_flow, takes_derivatives};
use crate::effects::EffectLookup;

#[derive(Default)]
pub struct Summary {
    /// By the address of the call.
    pub sites: OrderedMap<usize, Site>,
    result: Class,
    /// What each parameter holds on return.
    outputs: Vec<Class>,
}

impl Summary {
    /// Whether neither has a site, and callers could not tell them apart.
    pub fn is_same(&self, other: &Self) -> bool {
        let origins = |summary: &Self| summary.outputs.iter().map(|class| class.origin).collect::<Vec<_>>();
        self.sites.is_empty()
            && other.sites.is_empty()
            && (self.result, &self.outputs) == (other.result, &other.outputs)
            && origins(self) == origins(other)
    }
}

/// A call that needs uniform control flow, or may lead to one.
pub struct Site {
    pub operation: Operation,
    pub at: Span,
    pub flow: Flow,
    /// Those of a function; of a built-in, only the operand that must be uniform too.
    pub arguments: SmallVec<[Class; 2]>,
}

#[derive(Clone, Copy)]
pub enum Operation {
    Builtin(Builtin),
    Call(FunctionId),
}

/// What a summary is made from.
#[derive(Clone, Copy)]
pub struct Lookups<'f, 'a> {
    pub code: &'a dyn Definitions,
    pub effects: &'a dyn EffectLookup,
    /// That of a function as its callers see it, which is with no `entry`.
    pub summaries: &'f dyn Fn(FunctionId) -> &'a Summary,
}

/// The places of one function that only some invocations may reach, by their addresses.
#[derive(Default)]
pub struct Divergence {
    statements: FxHashSet<usize>,
    derivatives: FxHashSet<usize>,
}

impl Divergence {
    /// `function` stands for `id`, whose body it may have rewritten.
    pub fn of(lookups: Lookups<'_, '_>, id: FunctionId, function: &Function, entry: Option<&Entry>) -> Self {
        let (summary, statements) = walk(lookups, id, function, entry, Some(FxHashSet::default()));
        let is_refused = |site: &Site| {
            site.flow.all.level == Level::NonUniform
                && matches!(site.operation, Operation::Builtin(builtin) if takes_derivatives(builtin))
        };
        let derivatives = summary.sites.iter().filter(|(_, site)| is_refused(site)).map(|(&address, _)| address);
        Self { statements: statements.unwrap_or_default(), derivatives: derivatives.collect() }
    }

    pub fn all_reach(&self, stmt: &Stmt) -> bool {
        !self.statements.contains(&std::ptr::from_ref(stmt).addr())
    }

    /// Whether `call` needs its neighbours, and may not have them.
    pub fn is_refused(&self, call: &Expr) -> bool {
        self.derivatives.contains(&std::ptr::from_ref(call).addr())
    }
}

pub fn summarize(lookups: Lookups<'_, '_>, id: FunctionId, entry: Option<&Entry>) -> Summary {
    walk(lookups, id, &lookups.code[id], entry, None).0
}

fn walk(
    Lookups { code: module, effects, summaries }: Lookups<'_, '_>,
    id: FunctionId,
    function: &Function,
    entry: Option<&Entry>,
    divergent: Option<FxHashSet<usize>>,
) -> (Summary, Option<FxHashSet<usize>>) {
    let mut locals = vec![Class::default(); function.locals.len()];
    for (position, param) in function.params.iter().enumerate() {
        locals[param.local.0 as usize] = match entry.map(|entry| (entry.stage, entry.inputs.get(position))) {
            None => Class::of_param(position),
            Some((stage, Some(StageIo::Value(binding)))) => input(stage, std::slice::from_ref(binding)),
            Some((stage, Some(StageIo::Struct(bindings)))) => input(stage, bindings),
            Some((_, None)) => Class::default(),
        };
    }
    let mut walker = Walker {
        module,
        effects,
        summaries,
        id,
        function,
        entry,
        summary: Summary { outputs: vec![Class::default(); function.params.len()], ..Summary::default() },
        locals: Some(locals),
        flow: Flow::default(),
        jumps: Jumps::default(),
        at_break: None,
        at_continue: None,
        loop_heads: FxHashMap::default(),
        divergent,
    };
    walker.block(&function.body);
    walker.leave(Class::default());
    (walker.summary, walker.divergent)
}

fn input(stage: Stage, bindings: &[IoBinding]) -> Class {
    let is_uniform = stage == Stage::Compute && bindings.iter().all(super::is_uniform_input);
    Class::new(if is_uniform { Level::Uniform } else { Level::NonUniform }, Span::default())
}

/// The class of each local at a point, or `None` if nothing reaches the point.
type Locals = Option<Vec<Class>>;

fn merge(into: &mut Locals, other: Locals) {
    match (into.as_mut(), other) {
        (Some(into), Some(other)) => into.iter_mut().zip(other).for_each(|(into, other)| *into = into.join(other)),
        (None, other) => *into = other,
        (Some(_), None) => {}
    }
}

/// The flows under which the jumps so far were taken. They stay in force up to the jump's target.
#[derive(Clone, Copy, Default)]
struct Jumps {
    returns: Class,
    breaks: Class,
    continues: Class,
    /// How many `return`s and `continue`s there were.
    escapes: u32,
}

struct Walker<'a, 'f> {
    module: &'a dyn Definitions,
    effects: &'a dyn EffectLookup,
    summaries: &'f dyn Fn(FunctionId) -> &'a Summary,
    id: FunctionId,
    function: &'f Function,
    entry: Option<&'f Entry>,
    summary: Summary,
    locals: Locals,
    flow: Flow,
    jumps: Jumps,
    at_break: Locals,
    at_continue: Locals,
    /// An inner loop resumes from its last fixpoint. Starting anew would take time exponential in the nesting.
    loop_heads: FxHashMap<*const Loop, (Locals, Class)>,
    /// If they are wanted: the addresses of the statements that only some invocations may reach.
    divergent: Option<FxHashSet<usize>>,
}

impl Walker<'_, '_> {
    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            if self.locals.is_none() {
                return;
            }
            if let Some(divergent) = self.divergent.as_mut().filter(|_| self.flow.all.level == Level::NonUniform) {
                divergent.insert(std::ptr::from_ref(stmt).addr());
            }
            self.stmt(stmt);
        }
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, init } => {
                let class = init.as_ref().map_or_else(Class::default, |init| self.expr(init));
                self.set(*local, class);
            }
            StmtKind::Assign { target, op, value } => {
                let (old, new) = (self.expr(target), self.expr(value));
                self.write(target, old, if op.is_some() { old.join(new) } else { new });
            }
            StmtKind::Evaluate(expr) => _ = self.expr(expr),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                let condition = self.expr(condition);
                self.fork(self.flow.in_branch(condition), |this| this.block(then), |this| this.block(otherwise));
            }
            StmtKind::Switch { selector, cases } => self.switch(selector, cases),
            StmtKind::Loop(looped) => self.looped(looped),
            StmtKind::Break => {
                self.jumps.breaks = self.jumps.breaks.join(self.flow.all);
                merge(&mut self.at_break, self.locals.take());
            }
            StmtKind::Continue => {
                self.jumps.continues = self.jumps.continues.join(self.flow.all);
                self.jumps.escapes += 1;
                merge(&mut self.at_continue, self.locals.take());
            }
            StmtKind::Return(result) => {
                let result = result.as_ref().map_or_else(Class::default, |result| self.expr(result));
                self.leave(result);
            }
            StmtKind::Discard | StmtKind::Invalid => {}
        }
    }

    fn leave(&mut self, result: Class) {
        let Some(locals) = self.locals.take() else { return };
        self.jumps.returns = self.jumps.returns.join(self.flow.all);
        self.jumps.escapes += 1;
        self.summary.result = self.summary.result.join(result).join(self.flow.all);
        for (output, param) in self.summary.outputs.iter_mut().zip(&self.function.params) {
            *output = output.join(locals[param.local.0 as usize]);
        }
    }

    /// Resumes `outer` after a statement, under the jumps that may have left it.
    fn rejoin(&mut self, outer: Flow) {
        self.flow = outer.under(self.jumps.returns).under(self.jumps.breaks).under(self.jumps.continues);
    }

    /// Walks two alternatives under `inner`.
    fn fork<T>(
        &mut self,
        inner: Flow,
        first: impl FnOnce(&mut Self) -> T,
        second: impl FnOnce(&mut Self) -> T,
    ) -> [T; 2] {
        let (outer, before, jumps) = (std::mem::replace(&mut self.flow, inner), self.locals.clone(), self.jumps);
        let first = first(self);
        let after_first = std::mem::replace(&mut self.locals, before);
        let first_jumps = self.jumps.restart(jumps);
        self.flow = inner;
        let second = second(self);
        merge(&mut self.locals, after_first);
        self.jumps.add(first_jumps);
        self.rejoin(outer);
        [first, second]
    }

    fn switch(&mut self, selector: &Expr, cases: &[Case]) {
        let selector = self.expr(selector);
        let (outer, outer_jumps, before) = (self.flow, self.jumps, self.locals.clone());
        let has_default = cases.iter().any(|case| case.labels.is_empty());
        let outer_at_break = std::mem::replace(&mut self.at_break, if has_default { None } else { before.clone() });
        let mut jumps = outer_jumps;
        for case in cases {
            (self.flow, self.locals) = (outer.in_branch(selector), before.clone());
            self.block(&case.body);
            merge(&mut self.at_break, self.locals.take());
            jumps.add(self.jumps.restart(outer_jumps));
        }
        // WGSL lets the invocations meet again only after a `switch` that nothing else leaves.
        let kept = if self.jumps.escapes == outer_jumps.escapes { Class::default() } else { jumps.breaks };
        self.jumps = Jumps { breaks: outer_jumps.breaks.join(kept), escapes: self.jumps.escapes, ..jumps };
        self.locals = std::mem::replace(&mut self.at_break, outer_at_break);
        self.rejoin(outer);
    }

    fn looped(&mut self, looped: &Loop) {
        self.block(&looped.init);
        let (outer, outer_jumps) = (self.flow, self.jumps);
        let outer_targets = (self.at_break.take(), self.at_continue.take());
        let (mut head, mut control) = self.loop_heads.remove(&std::ptr::from_ref(looped)).unwrap_or_default();
        merge(&mut head, self.locals.take());
        control = control.join(outer.all);
        loop {
            (self.flow, self.locals) = (outer.under(control), head.clone());
            if let Some(condition) = &looped.condition {
                let condition = self.expr(condition);
                self.flow = self.flow.under(condition);
                merge(&mut self.at_break, self.locals.clone());
            }
            let inside = self.flow;
            self.block(&looped.body);
            merge(&mut self.locals, self.at_continue.take());
            self.rejoin(inside);
            self.block(&looped.update);
            merge(&mut self.locals, head.clone());
            if self.locals == head && self.flow.all == control {
                break;
            }
            (head, control) = (self.locals.take(), self.flow.all);
        }
        self.loop_heads.insert(looped, (head, control));
        self.locals = self.at_break.take();
        (self.at_break, self.at_continue) = outer_targets;
        (self.jumps.breaks, self.jumps.continues) = (outer_jumps.breaks, outer_jumps.continues);
        self.rejoin(outer);
    }

    fn set(&mut self, local: LocalId, class: Class) {
        if let Some(locals) = &mut self.locals {
            locals[local.0 as usize] = class.join(self.flow.all);
        }
    }

    /// `old` is the class of a read of `place`: that of its variable, with its indexes.
    fn write(&mut self, place: &Expr, old: Class, new: Class) {
        if let Some(Root::Local(local)) = place.root() {
            self.set(local, if place.whole().is_some() { old.join(new) } else { new });
        }
    }

    fn expr(&mut self, expr: &Expr) -> Class {
        match &expr.kind {
            ExprKind::Literal(_) => Class::default(),
            ExprKind::Local(local) => {
                let class = self.locals.as_ref().map_or_else(Class::default, |locals| locals[local.0 as usize]);
                if self.function[*local].is_hidden { class } else { class.at(expr.origin) }
            }
            ExprKind::Global(id) => match self.module.global(*id) {
                Some(global) if global.is_writable() => Class::new(Level::NonUniform, expr.origin),
                _ => Class::default(),
            },
            ExprKind::Field(whole, field) if let Some(class) = self.input_field(whole, *field) => class.at(expr.origin),
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                let left = self.expr(left);
                left.join(self.fork(self.flow.under(left), |this| this.expr(right), |_| Class::default())[0])
            }
            ExprKind::Conditional(condition, then, otherwise) if !self.is_select(&expr.ty, [then, otherwise]) => {
                let condition = self.expr(condition);
                let arms = self.fork(self.flow.under(condition), |this| this.expr(then), |this| this.expr(otherwise));
                arms.into_iter().fold(condition, Class::join)
            }
            ExprKind::Call(callee, arguments) => self.call(expr, *callee, arguments),
            ExprKind::Builtin(builtin, arguments) => self.builtin(expr, *builtin, arguments),
            _ => {
                let mut class = Class::default();
                expr.children(|child| match child {
                    Child::Expr(operand) => class = class.join(self.expr(operand)),
                    Child::Block(block) => self.block(block),
                });
                class
            }
        }
    }

    /// A field of an entry's struct parameter has a class of its own, as long as the parameter is not written.
    fn input_field(&self, whole: &Expr, field: u32) -> Option<Class> {
        let (entry, &ExprKind::Local(local)) = (self.entry?, &whole.kind) else { return None };
        let position = self.function.params.iter().position(|param| param.local == local)?;
        let StageIo::Struct(bindings) = entry.inputs.get(position)? else { return None };
        let binding = bindings.get(field as usize)?;
        (!self.effects[self.id].params[position].is_copy_written)
            .then(|| input(entry.stage, std::slice::from_ref(binding)))
    }

    /// Whether a `?:` becomes WGSL's `select`, which evaluates both arms.
    fn is_select(&self, ty: &Type, arms: [&Expr; 2]) -> bool {
        let needs_statements = |arm: &Expr| arm.holds_statements() || self.effects.is_observable(arm);
        matches!(ty, Type::Scalar(_) | Type::Vector(Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32, _))
            && !arms.into_iter().any(needs_statements)
    }

    fn note(&mut self, call: &Expr, operation: Operation, arguments: SmallVec<[Class; 2]>) {
        let address = std::ptr::from_ref(call).addr();
        self.summary.sites.insert(address, Site { operation, at: call.origin, flow: self.flow, arguments });
    }

    fn call(&mut self, call: &Expr, callee: FunctionId, arguments: &[Expr]) -> Class {
        let classes: SmallVec<[Class; 2]> = arguments.iter().map(|argument| self.expr(argument)).collect();
        let summary = (self.summaries)(callee);
        let effects = &self.effects[callee];
        for (((argument, old), output), param) in
            arguments.iter().zip(&classes).zip(&summary.outputs).zip(&effects.params)
        {
            if param.is_written {
                self.write(argument, *old, output.given(&classes));
            }
        }
        let result = Class::new(Level::Unknown, call.origin).join(summary.result.at(call.origin).given(&classes));
        if is_involved(effects) {
            self.note(call, Operation::Call(callee), classes);
        }
        result
    }

    fn builtin(&mut self, call: &Expr, builtin: Builtin, arguments: &[Expr]) -> Class {
        if let (Builtin::WorkgroupUniformLoad, [place]) = (builtin, arguments) {
            let indexes = self.indexes(place);
            self.note(call, Operation::Builtin(builtin), [indexes].into_iter().collect());
            return Class::default();
        }
        let classes: SmallVec<[Class; 4]> = arguments.iter().map(|argument| self.expr(argument)).collect();
        if needs_uniform_flow(builtin) {
            let is_relative = matches!(
                builtin,
                Builtin::SubgroupShuffleUp | Builtin::SubgroupShuffleDown | Builtin::SubgroupShuffleXor
            );
            self.note(
                call,
                Operation::Builtin(builtin),
                classes.last().copied().filter(|_| is_relative).into_iter().collect(),
            );
        }
        let loads_written_texture = builtin == Builtin::TextureLoad
            && arguments.iter().any(|argument| {
                matches!(
                    argument.ty,
                    Type::Texture(TextureType { class: TextureClass::Storage(_, Access::ReadWrite), .. })
                )
            });
        if builtin == Builtin::ArrayLength {
            Class::default()
        } else if loads_written_texture
            || takes_derivatives(builtin)
            || matches!(builtin.class(), BuiltinClass::Atomic | BuiltinClass::Subgroup)
        {
            Class::new(Level::NonUniform, call.origin)
        } else {
            classes.into_iter().fold(Class::default(), Class::join)
        }
    }

    fn indexes(&mut self, place: &Expr) -> Class {
        let outer = place.whole().map_or_else(Class::default, |whole| self.indexes(whole));
        if let ExprKind::Index(_, index) = &place.kind { outer.join(self.expr(index)) } else { outer }
    }
}

impl Jumps {
    /// Goes back to `earlier` for another alternative, and gives the jumps of the one just walked.
    fn restart(&mut self, earlier: Self) -> Self {
        std::mem::replace(self, Self { escapes: self.escapes, ..earlier })
    }

    fn add(&mut self, other: Self) {
        self.returns = self.returns.join(other.returns);
        self.breaks = self.breaks.join(other.breaks);
        self.continues = self.continues.join(other.continues);
    }
}
