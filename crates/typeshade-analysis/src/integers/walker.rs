//! Follows code in order, with a value for each variable and the facts that its conditions and loops give.
//!
//! Where paths join, and at the head of a loop, a variable that some path writes gets a new symbol. Facts speak of
//! symbols and not of variables, so no write makes one false.

mod nested;

use std::marker::PhantomData;

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_ir::{
    BinaryOp, Builtin, Child, Definitions, Expr, ExprKind, Function, Length, LocalId, Loop, Node, OrderedSet, Passing,
    Root, Scalar, Stmt, StmtKind, Type, UnaryOp,
};

pub use self::nested::is_formula;
use super::operations::{Numbers, Outcome, Truth, range_of};
use super::record::Record;
use super::sum::Sum;
use crate::counted::{Step, constant_with, header};
use crate::effects::EffectLookup;

/// Expressions of one function, told apart by where they stand in it.
#[derive(Default)]
pub struct ExprSet<'a>(FxHashSet<*const Expr>, PhantomData<&'a Expr>);

impl<'a> ExprSet<'a> {
    pub fn insert(&mut self, expr: &'a Expr) {
        self.0.insert(std::ptr::from_ref(expr));
    }

    pub fn contains(&self, expr: &Expr) -> bool {
        self.0.contains(&std::ptr::from_ref(expr))
    }

    /// The same set, for a caller who knows how long its expressions last.
    pub(super) fn attached<'b>(self) -> ExprSet<'b> {
        ExprSet(self.0, PhantomData)
    }
}

/// A strict function, with what it calls.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub module: &'a dyn Definitions,
    pub effects: &'a dyn EffectLookup,
    pub function: &'a Function,
    /// Whether an array is pushed to.
    pub pushed: &'a dyn Fn(LocalId) -> bool,
}

pub(super) struct Walker<'a> {
    module: &'a dyn Definitions,
    effects: &'a dyn EffectLookup,
    function: &'a Function,
    pushed: &'a dyn Fn(LocalId) -> bool,
    numbers: Numbers,
    /// One that is absent gets a new symbol when it is next read.
    variables: FxHashMap<Root, Sum>,
    /// What the `bool` variables stand for.
    truths: FxHashMap<Root, Truth>,
    pub inside: ExprSet<'a>,
    pub maybe_negative: ExprSet<'a>,
    /// Only in a nest that will be asked about. The walker then fills this, and not the two sets.
    record: Option<Record>,
}

fn integer_type(expr: &Expr) -> Option<Scalar> {
    if let Type::Scalar(scalar @ (Scalar::I32 | Scalar::U32)) = expr.ty { Some(scalar) } else { None }
}

fn scalar_of(expr: &Expr) -> Scalar {
    integer_type(expr).unwrap_or(Scalar::U32)
}

fn jumps_away(block: &[Stmt]) -> bool {
    matches!(block.last().map(|stmt| &stmt.kind), Some(StmtKind::Break | StmtKind::Continue | StmtKind::Return(_)))
}

impl<'a> Walker<'a> {
    pub fn new(Code { module, effects, function, pushed }: Code<'a>, record: Option<Record>) -> Self {
        let (numbers, variables, truths, inside, maybe_negative) = Default::default();
        Self { module, effects, function, pushed, numbers, variables, truths, inside, maybe_negative, record }
    }

    pub fn block(&mut self, block: &'a [Stmt]) {
        self.record.iter_mut().for_each(Record::enter_block);
        block.iter().for_each(|stmt| self.stmt(stmt));
        self.record.iter_mut().for_each(Record::leave_block);
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        match &stmt.kind {
            StmtKind::Let { local, init } => {
                let variable = Root::Local(*local);
                match init {
                    Some(init) if init.ty == Type::BOOL => {
                        let truth = self.condition(init);
                        self.truths.insert(variable, truth);
                    }
                    Some(init) => {
                        let value = self.value(init);
                        self.variables.insert(variable, value);
                    }
                    None => self.forget(variable),
                }
            }
            StmtKind::Assign { target, op, value } => self.assign(target, *op, value),
            StmtKind::If { condition, then, otherwise } => {
                let truth = self.condition(condition);
                let mut arms = [(then, truth.when_true), (otherwise, truth.when_false)];
                if jumps_away(otherwise) {
                    arms.reverse();
                }
                let [(first, first_facts), (second, second_facts)] = arms;
                self.aside(&first_facts, first.iter().map(Node::Stmt), |walker| walker.block(first));
                if jumps_away(first) {
                    self.numbers.assume(&second_facts);
                    return self.block(second);
                }
                self.aside(&second_facts, second.iter().map(Node::Stmt), |walker| walker.block(second));
                self.forget_writes(first.iter().chain(second).map(Node::Stmt));
            }
            StmtKind::Switch { selector, cases } => {
                self.value(selector);
                for case in cases {
                    self.aside(&Outcome::default(), case.body.iter().map(Node::Stmt), |walker| {
                        walker.block(&case.body)
                    });
                }
                self.forget_writes([Node::Stmt(stmt)]);
            }
            StmtKind::Loop(looped) => self.repeat(looped),
            StmtKind::Break | StmtKind::Continue => self.record.iter_mut().for_each(|record| record.jumps += 1),
            _ => stmt.children(|child| self.child(child)),
        }
    }

    fn child(&mut self, child: Child<&'a Expr, &'a Vec<Stmt>>) {
        match child {
            Child::Expr(expr) => _ = self.value(expr),
            Child::Block(block) => self.block(block),
        }
    }

    fn assign(&mut self, target: &'a Expr, op: Option<BinaryOp>, value: &'a Expr) {
        let (old, mut new) = (self.operation(target), self.value(value));
        let Some(variable) = target.root() else { return };
        self.forget(variable);
        if let (ExprKind::Local(_), Some(scalar)) = (&target.kind, integer_type(target)) {
            if let Some(op) = op {
                new = self.numbers.binary(op, old.clone(), new, scalar);
                self.note_sign(target, &new);
            }
            self.note_cursor(variable, &old, &new);
            self.variables.insert(variable, new);
        }
    }

    fn repeat(&mut self, looped: &'a Loop) {
        self.block(&looped.init);
        let tested = || looped.condition.iter().map(Node::Expr).chain(looped.body.iter().map(Node::Stmt));
        let repeated = || tested().chain(looped.update.iter().map(Node::Stmt));
        let counting = self.counting(looped, &self.written(tested()));
        self.enter_loop(repeated());
        self.forget_writes(repeated());
        let mark = self.numbers.mark();
        let counter = counting.as_ref().map(|(counter, ..)| self.variable(counter));
        let truth = looped.condition.as_ref().map(|condition| self.condition(condition)).unwrap_or_default();
        self.numbers.assume(&truth.when_true);
        if let Some((value, (counter, start, step))) = counter.zip(counting.as_ref()) {
            self.note_counter(looped, (&value, scalar_of(counter)), (start, *step), &truth.when_true);
        }
        // A counter stays on one side of its start, unless a step can wrap.
        if let Some((counter, start, step)) = counting {
            let (value, range) = (self.variable(&counter), range_of(scalar_of(&counter)));
            if self.numbers.facts.is_within(&(value.clone() + step), range) {
                self.numbers.facts.assume((value - start) * step.signum());
            }
        }
        self.aside(&Outcome::default(), looped.body.iter().map(Node::Stmt), |walker| walker.block(&looped.body));
        self.forget_writes(looped.body.iter().map(Node::Stmt));
        self.block(&looped.update);
        self.numbers.retract(mark);
        self.forget_writes(repeated());
        self.numbers.depth -= u32::from(self.record.is_some());
    }

    /// The counter, its start and its step, if only the update writes it.
    fn counting(&mut self, looped: &Loop, written: &OrderedSet<Root>) -> Option<(Expr, Sum, i128)> {
        let header = header(self.module, self.function, looped).ok()?;
        let Step::Add(step) = header.step else { return None };
        if written.contains(&Root::Local(header.counter)) {
            return None;
        }
        let counter = self.function.read(header.counter, looped.header);
        let start = self.variable(&counter);
        let start = self.numbers.exact(start, scalar_of(&counter));
        Some((counter, start, step.into()))
    }

    /// Follows `code` under `facts`, and comes back to the state before it. Gives the facts that held at its end too.
    fn aside<T>(
        &mut self,
        facts: &Outcome,
        code: impl IntoIterator<Item = Node<'a>>,
        follow: impl FnOnce(&mut Self) -> T,
    ) -> (T, Outcome) {
        let written = self.written(code);
        let saved: Vec<Option<Sum>> = written.iter().map(|variable| self.variables.get(variable).cloned()).collect();
        let mark = self.numbers.mark();
        self.numbers.assume(facts);
        let result = follow(self);
        written.iter().for_each(|&variable| self.forget(variable));
        for (variable, value) in written.into_iter().zip(saved) {
            self.variables.extend(value.map(|value| (variable, value)));
        }
        (result, self.numbers.retract(mark))
    }

    fn written<'n>(&self, code: impl IntoIterator<Item = Node<'n>>) -> OrderedSet<Root> {
        let mut written = OrderedSet::default();
        code.into_iter().for_each(|node| self.effects.writes(node, &mut |write| _ = written.insert(write.root)));
        written
    }

    fn forget_writes<'n>(&mut self, code: impl IntoIterator<Item = Node<'n>>) {
        self.written(code).into_iter().for_each(|variable| self.forget(variable));
    }

    fn forget(&mut self, variable: Root) {
        let (function, module) = (self.function, self.module);
        // A reference parameter may stand for a module variable, or for a part of another.
        let is_shared = |root: &Root| match *root {
            Root::Global(id) => module.global(id).is_some_and(|global| global.is_writable()),
            Root::Local(local) => {
                let is_reference = function.params.iter().any(|it| it.local == local && it.passing != Passing::Value);
                is_reference && !function.is_kernel()
            }
        };
        if is_shared(&variable) {
            self.variables.retain(|root, _| !is_shared(root));
        }
        self.variables.remove(&variable);
        self.truths.remove(&variable);
    }

    fn condition(&mut self, expr: &'a Expr) -> Truth {
        match &expr.kind {
            ExprKind::Local(local) => self.truths.get(&Root::Local(*local)).cloned().unwrap_or_default(),
            ExprKind::Unary(UnaryOp::Not, inner) => self.condition(inner).negated(),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                // `a || b` is `!(!a && !b)`.
                let oriented = |truth: Truth| if *op == BinaryOp::Or { truth.negated() } else { truth };
                let left = oriented(self.condition(left));
                let (second, mut both) = self.aside(&left.when_true, [Node::Expr(right)], |it| it.condition(right));
                self.forget_writes([Node::Expr(right)]);
                both.extend(oriented(second).when_true);
                oriented(Truth { when_true: both, when_false: Outcome::default() })
            }
            ExprKind::Binary(BinaryOp::Less, left, right)
                if let Some(truth) = self.below_stopped_bound(left, right) =>
            {
                truth
            }
            ExprKind::Binary(op, left, right)
                if op.is_comparison()
                    && let Some(scalar) = integer_type(left) =>
            {
                let (left, right) = (self.value(left), self.value(right));
                self.numbers.compare(*op, left, right, scalar)
            }
            _ => {
                self.value(expr);
                Truth::default()
            }
        }
    }

    fn value(&mut self, expr: &'a Expr) -> Sum {
        let value = self.operation(expr);
        self.note_sign(expr, &value);
        value
    }

    fn note_sign(&mut self, expr: &'a Expr, value: &Sum) {
        if self.record.is_none() && expr.ty == Type::U32 && !self.numbers.facts.is_at_most(0, value) {
            self.maybe_negative.insert(expr);
        }
    }

    fn variable(&mut self, expr: &Expr) -> Sum {
        let Some(variable) = expr.root() else { return self.numbers.unknown(scalar_of(expr)) };
        self.value_of(variable, &expr.ty)
    }

    fn operation(&mut self, expr: &'a Expr) -> Sum {
        let (scalar, is_integer) = (scalar_of(expr), integer_type(expr).is_some());
        match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Global(_)
                if let Some(constant) = constant_with(self.module, expr, &|_| None) =>
            {
                i128::from(constant).into()
            }
            _ if let Some(value) = self.nested_operation(expr) => value,
            ExprKind::Local(_) | ExprKind::Global(_) => self.variable(expr),
            ExprKind::Field(whole, field) => self.part(whole, i128::from(*field), scalar),
            ExprKind::Swizzle(whole, swizzle) if let &[lane] = swizzle.lanes() => self.part(whole, lane.into(), scalar),
            ExprKind::Index(whole, index) => self.element(expr, whole, index),
            ExprKind::Convert(inner) if is_integer && integer_type(inner).is_some() => self.value(inner),
            ExprKind::Unary(UnaryOp::Negate, inner) if is_integer => self.value(inner) * -1,
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => {
                self.condition(expr);
                self.numbers.unknown(scalar)
            }
            ExprKind::Binary(op, left, right) if is_integer => {
                let (left, right) = (self.value(left), self.value(right));
                self.numbers.binary(*op, left, right, scalar)
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let truth = self.condition(condition);
                self.aside(&truth.when_true, [Node::Expr(then)], |walker| walker.value(then));
                self.aside(&truth.when_false, [Node::Expr(otherwise)], |walker| walker.value(otherwise));
                self.forget_writes([Node::Expr(then), Node::Expr(otherwise)]);
                self.numbers.unknown(scalar)
            }
            ExprKind::Block(block, value) => {
                self.block(block);
                self.value(value)
            }
            ExprKind::Builtin(builtin, arguments) if is_integer => self.integer_builtin(expr, *builtin, arguments),
            _ => self.opaque(expr),
        }
    }

    fn part(&mut self, whole: &'a Expr, position: i128, scalar: Scalar) -> Sum {
        let whole = self.value(whole);
        let built = self.record.as_ref().and_then(|record| record.components.get(&whole)?.get(position as usize));
        built.cloned().unwrap_or_else(|| self.numbers.part(whole, position.into(), scalar))
    }

    fn element(&mut self, expr: &'a Expr, whole: &'a Expr, index: &'a Expr) -> Sum {
        let (container, position) = (self.value(whole), self.value(index));
        if self.record.is_some() {
            self.note_element(expr, whole, &position);
        } else if self.is_inside(whole, &position) {
            self.inside.insert(expr);
        }
        // An index that writes may have changed the array.
        if self.effects.may_write(index) {
            return self.numbers.unknown(scalar_of(expr));
        }
        self.numbers.part(container, position, scalar_of(expr))
    }

    fn is_inside(&mut self, whole: &Expr, position: &Sum) -> bool {
        let length = match &whole.ty {
            Type::Vector(_, size) | Type::Matrix { columns: size, .. } => Some(i128::from(*size).into()),
            Type::Array(array) if let Length::Fixed(length) = array.length => Some(i128::from(length).into()),
            _ => self.length(whole),
        };
        // As a `u32`, a negative index is past every end.
        let unsigned = self.numbers.exact(position.clone(), Scalar::U32);
        length.is_some_and(|length| self.numbers.facts.is_at_most(unsigned + 1, length))
    }

    /// A variable holds at most one array with no size.
    fn length(&mut self, array: &Expr) -> Option<Sum> {
        let root = array.root().filter(|_| array.ty.is_runtime_array())?;
        let is_pushed = matches!(root, Root::Local(local) if (self.pushed)(local));
        let length = (!is_pushed).then(|| self.numbers.length(root))?;
        self.mean(&length, || super::conditions::length_of(array));
        Some(length)
    }

    fn integer_builtin(&mut self, expr: &'a Expr, builtin: Builtin, arguments: &'a [Expr]) -> Sum {
        let scalar = scalar_of(expr);
        match (builtin, arguments) {
            (Builtin::ArrayLength, [array]) if let Some(length) = self.length(array) => length,
            (Builtin::Min | Builtin::Max, [left, right]) => {
                let (left, right) = (self.value(left), self.value(right));
                let winner = if builtin == Builtin::Min { BinaryOp::Less } else { BinaryOp::Greater };
                self.numbers.extreme(winner, left, right, scalar)
            }
            (Builtin::Clamp, [value, low, high]) => {
                let (value, low, high) = (self.value(value), self.value(low), self.value(high));
                let raised = self.numbers.extreme(BinaryOp::Greater, value, low, scalar);
                self.numbers.extreme(BinaryOp::Less, raised, high, scalar)
            }
            _ => self.opaque(expr),
        }
    }

    fn opaque(&mut self, expr: &'a Expr) -> Sum {
        expr.children(|child| self.child(child));
        if matches!(expr.kind, ExprKind::Call(..) | ExprKind::Builtin(..)) {
            self.forget_writes([Node::Expr(expr)]);
        }
        self.numbers.unknown(scalar_of(expr))
    }
}
