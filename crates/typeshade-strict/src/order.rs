//! Puts the order of evaluation into statements.
//!
//! Afterwards no expression holds a block or is very deep. A call with an effect is a whole value: of a declaration, an
//! assignment, a `return`, a condition or a statement. The `?:` that are left give a scalar or a vector, and may
//! evaluate both arms. A place that is assigned, or passed by reference, starts from a variable.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use smol_str::SmolStr;
use typeshade_analysis::Effects;
use typeshade_analysis::effects::{EffectLookup, Special, UseKind, place_uses_of};
use typeshade_ir::build;
use typeshade_ir::{
    BinaryOp, Block, Builtin, BuiltinClass, Child, Definitions, Expr, ExprKind, Function, FunctionId, GlobalKind,
    LocalKind, Module, Node, Passing, Root, Scalar, Stmt, StmtKind, Type,
};

/// Shader compilers refuse an expression that nests much deeper.
const MAX_DEPTH: u32 = 32;

pub fn sequence(module: &mut Module) {
    let effects = Effects::of(module);
    let mut looping = FxHashSet::default();
    for &id in effects.order() {
        let calls_one = effects.body(id).callees.iter().any(|(callee, _)| looping.contains(callee));
        if calls_one || module[id].body.iter().any(Stmt::holds_loop) {
            looping.insert(id);
        }
    }
    let mut functions = module.functions.clone();
    for function in functions.values_mut().map(Arc::make_mut) {
        sequence_function(module, &effects, &looping, function);
    }
    module.functions = functions;
}

/// A `?:` that calls one of the `looping` functions evaluates only one arm.
pub fn sequence_function(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    looping: &FxHashSet<FunctionId>,
    function: &mut Function,
) {
    let body = std::mem::take(&mut function.body);
    function.body = Pass { module, effects, looping, function }.block(body);
}

struct Pass<'a> {
    module: &'a dyn Definitions,
    effects: &'a dyn EffectLookup,
    /// The functions that may run a loop.
    looping: &'a FxHashSet<FunctionId>,
    function: &'a mut Function,
}

/// What some code may change.
#[derive(Default)]
struct Changes {
    roots: SmallVec<[Root; 4]>,
    /// After a barrier, memory shows what other invocations wrote.
    has_barrier: bool,
}

impl Changes {
    fn add(&mut self, effects: &dyn EffectLookup, node: Node<'_>) {
        effects.writes(node, &mut |write| {
            if !self.roots.contains(&write.root) {
                self.roots.push(write.root);
            }
        });
        effects.specials(node, &mut |special, _| self.has_barrier |= special.is_class(BuiltinClass::Barrier));
    }
}

impl Pass<'_> {
    fn block(&mut self, block: Block) -> Block {
        let mut out = Block::with_capacity(block.len());
        block.into_iter().for_each(|stmt| self.stmt(stmt, &mut out));
        out
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        let origin = stmt.origin;
        match &mut stmt.kind {
            StmtKind::Let { local, init: Some(value) } => {
                self.open(value, out);
                if self.needs_branch(value) {
                    self.function.locals[local.0 as usize].kind = LocalKind::Let;
                    out.push(Stmt::new(StmtKind::Let { local: *local, init: None }, origin));
                    return self
                        .stmt(build::assign(self.function.read(*local, origin), value.take()).located(origin), out);
                }
                self.whole_value(value, out);
            }
            StmtKind::Assign { target, op: None, value } if target.whole().is_none() && target.root().is_some() => {
                self.open(value, out);
                if self.needs_branch(value) {
                    return self.branch(value.take(), |arm| build::assign(target.clone(), arm).located(origin), out);
                }
                self.whole_value(value, out);
            }
            StmtKind::Assign { .. } => self.assignment(&mut stmt, out),
            StmtKind::Return(Some(value)) if value.ty == Type::Void => {
                self.stmt(Stmt::new(StmtKind::Evaluate(value.take()), origin), out);
                stmt.kind = StmtKind::Return(None);
            }
            StmtKind::Return(Some(value)) => {
                self.open(value, out);
                if self.needs_branch(value) {
                    return self.branch(value.take(), |arm| Stmt::new(StmtKind::Return(Some(arm)), origin), out);
                }
                self.whole_value(value, out);
            }
            StmtKind::Evaluate(value) => {
                self.open(value, out);
                if self.needs_branch(value) {
                    return self.branch(value.take(), |arm| Stmt::new(StmtKind::Evaluate(arm), origin), out);
                }
                self.whole_value(value, out);
                if !self.has_effect(value) && !matches!(value.kind, ExprKind::Call(..)) {
                    return;
                }
            }
            StmtKind::Loop(looped) => {
                looped.init = self.block(std::mem::take(&mut looped.init));
                let mut body = Block::new();
                if let Some(condition) = &mut looped.condition {
                    self.whole_value(condition, &mut body);
                }
                if !body.is_empty() {
                    body.extend(looped.condition.take().map(build::break_unless));
                }
                body.extend(self.block(std::mem::take(&mut looped.body)));
                looped.body = body;
                looped.update = self.block(std::mem::take(&mut looped.update));
            }
            _ => stmt.children_mut(|child| match child {
                Child::Expr(value) => _ = self.whole_value(value, out),
                Child::Block(block) => *block = self.block(std::mem::take(block)),
            }),
        }
        out.push(stmt);
    }

    fn assignment(&mut self, stmt: &mut Stmt, out: &mut Block) {
        let StmtKind::Assign { target, op, value } = &mut stmt.kind else { return };
        self.root(target, out);
        self.operands(target.place_operands(), out);
        let mut before = Block::new();
        self.whole_value(value, &mut before);
        if !before.is_empty() || self.has_effect(value) {
            let mut changes = Changes::default();
            before.iter().map(Node::Stmt).chain([Node::Expr(value)]).for_each(|node| changes.add(self.effects, node));
            target.place_operands().into_iter().for_each(|index| self.keep(index, &changes, out));
            if let Some(op) = op.take_if(|_| self.is_changed(target, &changes)) {
                let old = self.hold("old", target.clone(), out);
                if self.has_effect(value) {
                    *value = self.hold(self.name_of(value), value.take(), &mut before);
                }
                *value = Expr::new(
                    ExprKind::Binary(op, Box::new(old), Box::new(value.take())),
                    target.ty.clone(),
                    stmt.origin,
                );
            }
        }
        out.append(&mut before);
    }

    /// Moves the statements of a block expression to `out`.
    fn open(&mut self, expr: &mut Expr, out: &mut Block) {
        while let ExprKind::Block(block, value) = &mut expr.kind {
            std::mem::take(block).into_iter().for_each(|stmt| self.stmt(stmt, out));
            *expr = value.take();
        }
    }

    /// Makes a place start from a variable.
    fn root(&mut self, place: &mut Expr, out: &mut Block) {
        let base = place.base_mut();
        self.open(base, out);
        if base.root().is_none() {
            self.whole_value(base, out);
            *base = build::hold(self.function, "object", LocalKind::Let, base.take(), out);
        }
    }

    /// Turns `?:` into an `if`, in which `deliver` makes a statement of each arm.
    fn branch(&mut self, conditional: Expr, deliver: impl Fn(Expr) -> Stmt, out: &mut Block) {
        let ExprKind::Conditional(condition, then, otherwise) = conditional.kind else { return };
        self.stmt(build::either(*condition, [deliver(*then)], [deliver(*otherwise)]).located(conditional.origin), out);
    }

    /// Whether `expr` is a `?:` that must not evaluate both arms. The uniformity check relies on the first two tests.
    fn needs_branch(&self, expr: &Expr) -> bool {
        let ExprKind::Conditional(_, then, otherwise) = &expr.kind else { return false };
        if !matches!(expr.ty, Type::Scalar(_) | Type::Vector(Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32, _))
        {
            return true;
        }
        let (mut has_effect, mut may_loop, mut needs_neighbours) = (false, false, false);
        for arm in [then, otherwise] {
            arm.walk(&mut |node| match node {
                Node::Stmt(_) => has_effect = true,
                Node::Expr(inner) => {
                    has_effect |= self.has_effect(inner);
                    may_loop |= matches!(inner.kind, ExprKind::Call(id, _) if self.looping.contains(&id));
                }
            });
        }
        // The condition may be what makes a loop end.
        for arm in [then, otherwise].into_iter().filter(|_| may_loop) {
            self.effects.specials(Node::Expr(arm), &mut |special, _| needs_neighbours |= special.needs_uniform_flow());
        }
        has_effect || (may_loop && !needs_neighbours)
    }

    /// Whether this very operation has an effect.
    fn has_effect(&self, expr: &Expr) -> bool {
        match expr.kind {
            ExprKind::Call(id, _) => self.effects[id].is_observable(),
            ExprKind::Builtin(builtin, _) => {
                Special::Builtin(builtin).is_observable() || place_uses_of(builtin).contains(&UseKind::Write)
            }
            ExprKind::Console(_) => true,
            _ => false,
        }
    }

    /// Leaves an expression whose operands have no effects, and gives its depth.
    fn whole_value(&mut self, expr: &mut Expr, out: &mut Block) -> u32 {
        self.open(expr, out);
        if self.needs_branch(expr) {
            let origin = expr.origin;
            let local = self.function.add_local("chosen", expr.ty.clone(), LocalKind::Let, origin);
            let chosen = std::mem::replace(expr, self.function.read(local, origin));
            self.stmt(Stmt::new(StmtKind::Let { local, init: Some(chosen) }, origin), out);
            return 0;
        }
        if let ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) = expr.kind {
            return self.short_circuit(expr, out);
        }
        // A vector or a matrix is an operand like any other, which is read before its index.
        if expr.whole().is_some_and(|whole| whole.ty.is_object()) {
            return self.operands(expr.place_operands(), out) + 1;
        }
        let is_place: SmallVec<[bool; 4]> = match &expr.kind {
            ExprKind::Call(id, _) => {
                self.module[*id].params.iter().map(|param| param.passing != Passing::Value).collect()
            }
            ExprKind::Builtin(builtin, _) if !place_uses_of(*builtin).is_empty() => [true].into_iter().collect(),
            _ => SmallVec::new(),
        };
        let (mut operands, mut is_place) = (Vec::new(), is_place.into_iter());
        let mut temporaries = Vec::new();
        expr.children_mut(|child| match (child, is_place.next()) {
            (Child::Expr(place), Some(true)) if place.root().is_some() => operands.extend(place.place_operands()),
            (Child::Expr(operand), is_place) => {
                temporaries.extend(is_place.filter(|it| *it).map(|_| operands.len()));
                operands.push(operand);
            }
            (Child::Block(_), _) => {}
        });
        self.sequence(operands, &temporaries, out) + 1
    }

    fn short_circuit(&mut self, expr: &mut Expr, out: &mut Block) -> u32 {
        let ExprKind::Binary(op, left, right) = &mut expr.kind else { return 0 };
        let mut then = Block::new();
        let depth = self.operand(left, out).max(self.operand(right, &mut then));
        if then.is_empty() {
            return depth + 1;
        }
        let is_and = *op == BinaryOp::And;
        let result =
            build::hold(self.function, if is_and { "both" } else { "either" }, LocalKind::Let, left.take(), out);
        then.push(build::assign(result.clone(), right.take()).located(expr.origin));
        let is_open = if is_and { result.clone() } else { build::not(result.clone()) };
        out.push(build::when(is_open, then).located(expr.origin));
        *expr = result;
        0
    }

    /// Leaves an expression with no effect, and gives its depth.
    fn operand(&mut self, expr: &mut Expr, out: &mut Block) -> u32 {
        let depth = self.whole_value(expr, out);
        if self.has_effect(expr) || depth >= MAX_DEPTH {
            *expr = self.hold(self.name_of(expr), expr.take(), out);
            return 0;
        }
        depth
    }

    fn operands(&mut self, operands: Vec<&mut Expr>, out: &mut Block) -> u32 {
        self.sequence(operands, &[], out)
    }

    /// Evaluates operands from left to right. Those at the positions `temporaries` need an address, and have none.
    fn sequence(&mut self, mut operands: Vec<&mut Expr>, temporaries: &[usize], out: &mut Block) -> u32 {
        let mut depth = 0;
        let mut steps: Vec<(usize, Block)> = Vec::new();
        for (position, operand) in operands.iter_mut().enumerate() {
            let mut before = Block::new();
            if temporaries.contains(&position) {
                self.root(operand, &mut before);
                self.operands(operand.place_operands(), &mut before);
            } else {
                depth = depth.max(self.operand(operand, &mut before));
            }
            steps.extend((!before.is_empty()).then_some((position, before)));
        }
        let mut changes = Changes::default();
        let mut ordered: Vec<Block> = Vec::new();
        for position in (0..steps.last().map_or(0, |(last, _)| last + 1)).rev() {
            let mut kept = Block::new();
            if temporaries.contains(&position) {
                operands[position].place_operands().into_iter().for_each(|index| self.keep(index, &changes, &mut kept));
            } else {
                self.keep(operands[position], &changes, &mut kept);
            }
            ordered.push(kept);
            if let Some((_, before)) = steps.pop_if(|(at, _)| *at == position) {
                before.iter().for_each(|stmt| changes.add(self.effects, Node::Stmt(stmt)));
                ordered.push(before);
            }
        }
        out.extend(ordered.into_iter().rev().flatten());
        depth
    }

    /// Evaluates `operand` now, if `changes` could alter its value.
    fn keep(&mut self, operand: &mut Expr, changes: &Changes, out: &mut Block) {
        if !matches!(operand.ty, Type::Texture(_) | Type::Sampler { .. }) && self.is_changed(operand, changes) {
            *operand = self.hold(self.name_of(operand), operand.take(), out);
        }
    }

    fn is_changed(&self, expr: &Expr, changes: &Changes) -> bool {
        // A reference parameter may stand for shared memory.
        let is_shared = |root: Root| match root {
            Root::Global(id) => {
                self.module[id].is_writable() && !matches!(self.module[id].kind, GlobalKind::Private(_))
            }
            Root::Local(local) => {
                self.function.params.iter().any(|it| it.local == local && it.passing != Passing::Value)
            }
        };
        let mut is_changed = false;
        self.effects.uses(Node::Expr(expr), &mut |used| {
            is_changed |= used.kind == UseKind::Read
                && (changes.roots.contains(&used.root) || (changes.has_barrier && is_shared(used.root)));
        });
        is_changed
    }

    fn hold(&mut self, name: impl Into<SmolStr>, value: Expr, out: &mut Block) -> Expr {
        build::hold(self.function, name, LocalKind::Const, value, out)
    }

    fn name_of(&self, value: &Expr) -> SmolStr {
        match (&value.kind, value.whole().map(|whole| &whole.ty)) {
            (ExprKind::Local(local), _) => format!("old_{}", self.function[*local].name).into(),
            (ExprKind::Global(id), _) => format!("old_{}", self.module[*id].name).into(),
            (ExprKind::Field(_, field), Some(Type::Struct(strukt))) => {
                format!("old_{}", strukt.fields[*field as usize].name).into()
            }
            (ExprKind::Call(id, _), _) => format!("{}_result", self.module[*id].name).into(),
            (ExprKind::Builtin(builtin, _), _)
                if builtin.class() == BuiltinClass::Atomic && *builtin != Builtin::AtomicLoad =>
            {
                "previous".into()
            }
            _ => "value".into(),
        }
    }
}
