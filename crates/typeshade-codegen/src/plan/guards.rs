//! Gives an index outside its array, vector or matrix the CPU's meaning on a GPU: a read is zero, and a write is
//! dropped. WebGPU alone may move either to another element.
//!
//! Only the indexes that no range and no check of the call keeps inside get a guard. Entries keep WebGPU's rules.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_analysis::Analysis;
use typeshade_analysis::effects::{Special, place_uses_of};
use typeshade_analysis::integers::Ranges;
use typeshade_diagnostics::Span;
use typeshade_ir::build;
use typeshade_ir::build::{Operand, builtin, generated, hold, when};
use typeshade_ir::{
    BinaryOp, Block, Builtin, BuiltinClass, Child, Expr, ExprKind, Function, FunctionId, Length, LocalKind, Module,
    Node, Passing, Stmt, StmtKind, Type,
};

/// An index of more nodes is computed once, and not again in its guard.
const REPEATED_NODES: usize = 5;

#[derive(Default)]
pub struct Guards {
    /// The origins of the elements that need a guard. An origin survives when planning moves the code.
    unsure: FxHashSet<Span>,
    /// The functions that have been given their guards, as they were before.
    unguarded: FxHashMap<FunctionId, Arc<Function>>,
    /// Those that only an entry may call, and that no branch may surround.
    uniform: FxHashSet<FunctionId>,
}

/// The number of elements in an array with no size, or `None` to leave its index alone.
pub type Capacity<'a> = &'a dyn Fn(&Expr) -> Option<Expr>;

/// The [`Capacity`] of a binding.
pub fn measured(array: &Expr) -> Option<Expr> {
    Some(builtin(Builtin::ArrayLength, Type::U32, [array.clone()]))
}

impl Guards {
    /// Guards `root` and all that it calls, in `module`. A kernel function itself waits for [`Self::apply`].
    pub fn protect(&mut self, module: &mut Module, analysis: &Analysis, root: FunctionId) {
        let effects = &analysis.effects;
        let mut reached = effects.reachable([root]);
        let waits = |id: FunctionId| id == root && analysis.module[root].is_kernel();
        reached.retain(|id| !waits(*id) && !self.unguarded.contains_key(id));
        let is_uniform = |it: Special| it.needs_uniform_flow() || it.is_class(BuiltinClass::Barrier);
        self.uniform.extend(reached.iter().filter(|&&id| effects[id].reaches(is_uniform).is_some()));
        let any_pushes = analysis.kernels.values().any(|kernel| !kernel.pushed.is_empty());
        for id in reached {
            let original = analysis.module.functions[&id].clone();
            let ranges = Ranges::of(&analysis.module, effects, &original, &|_| any_pushes);
            if self.note(&original, &|element| ranges.inside.contains(element)) {
                let mut function = Function::clone(&original);
                self.apply(&mut function, module, &measured);
                module.functions.insert(id, Arc::new(function));
            }
            self.unguarded.insert(id, original.clone());
        }
    }

    /// Notes the elements of `function` that need a guard, and tells whether there are any.
    pub fn note(&mut self, function: &Function, is_inside: &dyn Fn(&Expr) -> bool) -> bool {
        let mut has_any = false;
        function.walk(&mut |node| {
            if let Node::Expr(element @ Expr { kind: ExprKind::Index(..), .. }) = node
                && !is_inside(element)
            {
                has_any = true;
                self.unsure.insert(element.origin);
            }
        });
        has_any
    }

    pub fn is_unsure(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Index(..)) && self.unsure.contains(&expr.origin)
    }

    pub fn unguarded(&self, id: FunctionId) -> &Function {
        &self.unguarded[&id]
    }

    /// Guards the noted elements in `function`, whose callees are in `module`.
    pub fn apply(&self, function: &mut Function, module: &Module, capacity: Capacity<'_>) {
        let mut body = std::mem::take(&mut function.body);
        Pass { guards: self, module, capacity, function }.block(&mut body);
        function.body = body;
    }
}

struct Pass<'a> {
    guards: &'a Guards,
    module: &'a Module,
    capacity: Capacity<'a>,
    function: &'a mut Function,
}

/// By its form alone, since planning has added functions whose effects nobody has worked out.
pub fn may_have_effects(expr: &Expr) -> bool {
    Node::Expr(expr).any(|node| match node {
        Node::Stmt(_) => true,
        Node::Expr(Expr { kind: ExprKind::Builtin(builtin, _), .. }) => {
            builtin.class() != BuiltinClass::Math && *builtin != Builtin::ArrayLength
        }
        Node::Expr(part) => matches!(part.kind, ExprKind::Call(..) | ExprKind::Console(_)),
    })
}

fn is_worth_holding(index: &Expr) -> bool {
    let (mut nodes, mut loads) = (0, false);
    index.walk(&mut |node| {
        nodes += 1;
        loads |= matches!(node, Node::Expr(Expr { kind: ExprKind::Index(..), .. }));
    });
    loads || nodes > REPEATED_NODES
}

fn both(left: Option<Expr>, right: Option<Expr>) -> Option<Expr> {
    left.into_iter().chain(right).reduce(|left, right| left.op(BinaryOp::And, right))
}

fn or_zero(is_inside: Expr, value: Expr) -> Expr {
    let (origin, zero) = (value.origin, Expr::zero(value.ty.clone(), value.origin));
    Expr { origin, ..is_inside.choose(value, zero) }
}

fn after(statements: Block, value: Expr) -> Expr {
    let (ty, origin) = (value.ty.clone(), value.origin);
    if statements.is_empty() { value } else { Expr::new(ExprKind::Block(statements, Box::new(value)), ty, origin) }
}

/// A vector is read before its index runs. Behind an empty block it is a value, and no longer part of the place.
fn read_vector_first(place: &mut Expr) {
    match &mut place.kind {
        ExprKind::Index(whole, index) if !whole.ty.is_object() && may_have_effects(index) => {
            let (ty, origin) = (whole.ty.clone(), whole.origin);
            **whole = Expr::new(ExprKind::Block(Block::new(), Box::new(whole.take())), ty, origin);
        }
        ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _) => read_vector_first(whole),
        _ => {}
    }
}

impl Pass<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            match &mut stmt.kind {
                StmtKind::Assign { target, .. } if self.needs_guard(target) => stmt = self.write(stmt, block),
                _ => stmt.children_mut(|child| self.child(child)),
            }
            block.push(stmt);
        }
    }

    fn child(&mut self, child: Child<&mut Expr, &mut Block>) {
        match child {
            Child::Expr(expr) => self.value(expr),
            Child::Block(block) => self.block(block),
        }
    }

    fn length(&self, whole: &Expr) -> Option<Expr> {
        match &whole.ty {
            Type::Vector(_, size) | Type::Matrix { columns: size, .. } => Some(u32::from(*size).expr()),
            Type::Array(array) => match array.length {
                Length::Fixed(length) => Some(length.expr()),
                Length::Override(id) => Some(generated(ExprKind::Global(id), self.module[id].ty.clone()).to_u32()),
                Length::Runtime => (self.capacity)(whole),
            },
            _ => None,
        }
    }

    fn needs_guard(&self, place: &Expr) -> bool {
        std::iter::successors(Some(place), |part| part.whole())
            .any(|part| self.guards.is_unsure(part) && part.whole().and_then(|whole| self.length(whole)).is_some())
    }

    fn value(&mut self, expr: &mut Expr) {
        match &expr.kind {
            _ if self.needs_guard(expr) => {
                read_vector_first(expr);
                let (mut before, has_effects) = (Block::new(), may_have_effects(expr));
                let is_inside = self.locate(expr, has_effects, &mut before);
                *expr = after(before, is_inside.into_iter().fold(expr.take(), |value, test| or_zero(test, value)));
            }
            &ExprKind::Call(id, _) => {
                let passings: Vec<Passing> = self.module[id].params.iter().map(|param| param.passing).collect();
                self.call(expr, &passings, !self.guards.uniform.contains(&id));
            }
            ExprKind::Builtin(builtin, _) if !place_uses_of(*builtin).is_empty() => {
                let is_atomic = builtin.class() == BuiltinClass::Atomic;
                self.call(expr, &[Passing::InOut], is_atomic);
            }
            _ => expr.children_mut(|child| self.child(child)),
        }
    }

    /// Evaluates what finds `place` into `before`, as far as it cannot be repeated. Gives the test that it exists.
    fn locate(&mut self, place: &mut Expr, holds_all: bool, before: &mut Block) -> Option<Expr> {
        let is_unsure = self.guards.is_unsure(place);
        match &mut place.kind {
            ExprKind::Local(_) | ExprKind::Global(_) => None,
            ExprKind::Field(whole, _) | ExprKind::Swizzle(whole, _) => self.locate(whole, holds_all, before),
            ExprKind::Index(whole, index) => {
                let has_whole = self.locate(whole, holds_all, before);
                let length = self.length(whole).filter(|_| is_unsure);
                let holds = holds_all || is_worth_holding(index);
                self.operand("at", index, holds, before);
                both(has_whole, length.map(|length| (&**index).to_u32().below(length)))
            }
            _ => {
                self.value(place);
                *place = hold(self.function, "whole", LocalKind::Let, place.take(), before);
                None
            }
        }
    }

    fn operand(&mut self, name: &str, operand: &mut Expr, holds: bool, before: &mut Block) {
        self.value(operand);
        let is_handle = matches!(operand.ty, Type::Texture(_) | Type::Sampler { .. });
        if holds && !is_handle && !matches!(operand.kind, ExprKind::Literal(_)) {
            *operand = hold(self.function, name, LocalKind::Const, operand.take(), before);
        }
    }

    /// What the statement does beside writing must happen even when the write is dropped.
    fn write(&mut self, mut stmt: Stmt, before: &mut Block) -> Stmt {
        let StmtKind::Assign { target, op, value } = &mut stmt.kind else { return stmt };
        let has_effects = may_have_effects(value);
        let holds_all = has_effects || may_have_effects(target);
        let is_inside = self.locate(target, holds_all, before).expect("the target needs a guard");
        let old = op.take_if(|_| has_effects).map(|op| {
            (op, hold(self.function, "old", LocalKind::Const, or_zero(is_inside.clone(), target.clone()), before))
        });
        self.operand("value", value, has_effects, before);
        if let Some((op, old)) = old {
            *value = generated(ExprKind::Binary(op, Box::new(old), Box::new(value.take())), target.ty.clone());
        }
        Stmt { origin: stmt.origin, ..when(is_inside, [stmt]) }
    }

    /// A call or a built-in, whose first arguments have `passings`.
    fn call(&mut self, call: &mut Expr, passings: &[Passing], may_branch: bool) {
        let is_builtin = matches!(call.kind, ExprKind::Builtin(..));
        let (ExprKind::Call(_, arguments) | ExprKind::Builtin(_, arguments)) = &mut call.kind else { return };
        let is_place = |position: usize| passings.get(position).is_some_and(|passing| *passing != Passing::Value);
        // Nothing can stand in for an atomic that a function takes.
        let can_replace = |place: &Expr| is_builtin || !place.ty.contains(&|part| matches!(part, Type::Atomic(_)));
        let is_guarded = |position: usize, it: &Expr| is_place(position) && can_replace(it) && self.needs_guard(it);
        let guarded: Vec<bool> = arguments.iter().enumerate().map(|(position, it)| is_guarded(position, it)).collect();
        if !may_branch || !guarded.contains(&true) {
            for (position, argument) in arguments.iter_mut().enumerate() {
                let operands = if is_place(position) { argument.place_operands() } else { vec![argument] };
                operands.into_iter().for_each(|operand| self.value(operand));
            }
            return;
        }

        let (mut before, mut tests) = (Block::new(), Vec::new());
        let has_effects = arguments.iter().any(may_have_effects);
        for (position, argument) in arguments.iter_mut().enumerate() {
            if is_place(position) {
                let is_inside = self.locate(argument, has_effects, &mut before).filter(|_| guarded[position]);
                tests.extend(is_inside.map(|test| (position, test)));
            } else {
                let holds = has_effects || is_worth_holding(argument);
                self.operand("argument", argument, holds, &mut before);
            }
        }
        let all_inside = tests.iter().fold(None, |all, (_, test)| both(all, Some(test.clone())));
        let all_inside = all_inside.expect("an argument needs a guard");
        let chosen = match is_builtin {
            true => or_zero(all_inside, call.take()),
            false => {
                let with_copies = self.call_with_copies(call.clone(), passings, tests);
                Expr { origin: call.origin, ..all_inside.choose(call.take(), with_copies) }
            }
        };
        *call = after(before, chosen);
    }

    /// The call for when some place is outside. It works on copies, and those that have a place go back there.
    fn call_with_copies(&mut self, mut call: Expr, passings: &[Passing], tests: Vec<(usize, Expr)>) -> Expr {
        let (mut statements, mut stores, origin) = (Block::new(), Block::new(), call.origin);
        let ExprKind::Call(_, arguments) = &mut call.kind else { return call };
        let is_alone = tests.len() == 1;
        for (position, is_inside) in tests {
            let place = arguments[position].take();
            let start =
                if is_alone { Expr::zero(place.ty.clone(), origin) } else { or_zero(is_inside.clone(), place.clone()) };
            arguments[position] = hold(self.function, "spare", LocalKind::Let, start, &mut statements);
            if !is_alone && passings[position] != Passing::Borrowed {
                stores.push(when(is_inside, [build::assign(place, arguments[position].clone()).located(origin)]));
            }
        }
        if stores.is_empty() {
            return after(statements, call);
        }
        let result = if call.ty == Type::Void {
            statements.push(Stmt::new(StmtKind::Evaluate(call), origin));
            Expr::zero(Type::Void, origin)
        } else {
            hold(self.function, "result", LocalKind::Const, call, &mut statements)
        };
        after([statements, stores].concat(), result)
    }
}
