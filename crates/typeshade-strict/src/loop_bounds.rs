//! A loop whose unsigned start or bound would go below zero, as `xs.length - 1` does, runs no iteration. One whose
//! counter falls past its bound and below zero ends there.
//!
//! This pass writes that into the headers, so that every tier has it. It runs after the dialect's rules, which compare
//! a bound with the indexes as the author wrote both. Fewer iterations break no proof.

use std::sync::Arc;

use typeshade_ir::{
    BinaryOp, Builtin, Child, Definitions, Expr, ExprKind, Function, Literal, Loop, LoopForm, Module, Node, Root, Stmt,
    StmtKind, Type,
};

use typeshade_analysis::counted::{Constants, Step, has_not_wrapped, header, written_condition};
use typeshade_analysis::effects::{BodyFacts, EffectLookup, Effects, UseKind};
use typeshade_analysis::kernel::{Dialect, Kernels, Verdict, WriteForm};

pub fn stop_at_zero(module: &mut Module, effects: &Effects, kernels: &mut Kernels) {
    for &id in effects.order() {
        let (function, own) = (&module[id], effects.body(id));
        let Some(changed) = stopped(module, effects, function, own) else { continue };
        if let Some(kernel) = kernels.get_mut(&id) {
            let headers = Headers { module, effects, function, constants: Constants::of(function, own), own };
            headers.update_proofs(&changed, &mut Arc::make_mut(kernel).dialect);
        }
        module.functions.insert(id, Arc::new(changed));
    }
}

/// `None` when no header needs a change.
pub fn stopped(
    module: &dyn Definitions,
    effects: &dyn EffectLookup,
    function: &Function,
    own: &BodyFacts,
) -> Option<Function> {
    if !own.traits.has_written_loop || !own.traits.has_unsigned_difference {
        return None;
    }
    let headers = Headers { module, effects, function, constants: Constants::of(function, own), own };
    let mut has_work = false;
    own.traits.each_stmt(function, &mut |stmt| {
        has_work |= matches!(&stmt.kind, StmtKind::Loop(looped) if headers.stopping(looped).is_some());
    });
    let mut changed = has_work.then(|| function.clone())?;
    headers.rewrite(Child::Block(&mut changed.body));
    Some(changed)
}

struct Headers<'a> {
    module: &'a dyn Definitions,
    effects: &'a dyn EffectLookup,
    function: &'a Function,
    own: &'a BodyFacts,
    constants: Constants<'a>,
}

/// A sum of `u32`s, taken apart.
#[derive(Default)]
struct Terms<'e> {
    constant: i64,
    added: Vec<&'e Expr>,
    subtracts: bool,
    /// Constants that each name the one before them twice would take exponential time.
    visited: u32,
}

const MOST_TERMS: u32 = 64;

fn is_length(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Builtin(Builtin::ArrayLength | Builtin::CollectionSize, _))
}

fn number(value: i64, beside: &Expr) -> Expr {
    Expr::literal(Literal::U32(value as u32), beside.origin)
}

/// Makes `expr` into `fits ? expr : otherwise`.
fn only_if(fits: Expr, expr: &mut Expr, otherwise: Expr) {
    let origin = expr.origin;
    let choice = ExprKind::Conditional(Box::new(fits), Box::new(expr.take()), Box::new(otherwise));
    *expr = Expr::new(choice, Type::U32, origin);
}

impl Headers<'_> {
    /// A proof repeats the bounds of its loops, so it follows the `changed` function.
    fn update_proofs(&self, changed: &Function, kernel: &mut Dialect) {
        for looped in &mut kernel.loops {
            let (Ok(header), Verdict::Proved(proof)) =
                (header(self.module, changed, looped.code(changed)), &mut looped.verdict)
            else {
                continue;
            };
            let range = &mut proof.range;
            (range.start, range.comparison, range.bound) =
                (header.start.clone(), header.comparison, header.bound.clone());
            for write in proof.arrays.iter_mut().filter_map(|array| array.write.as_mut()) {
                if let WriteForm::Rows { width } = &mut write.form
                    && let Some(fits) = self.fits(width)
                {
                    only_if(fits, width, number(0, &range.bound));
                }
            }
        }
    }

    fn rewrite(&self, node: Child<&mut Expr, &mut Vec<Stmt>>) {
        match node {
            Child::Expr(expr) => expr.children_mut(|child| self.rewrite(child)),
            Child::Block(block) => {
                for stmt in block {
                    stmt.children_mut(|child| self.rewrite(child));
                    if let StmtKind::Loop(looped) = &mut stmt.kind
                        && let Some((init, condition)) = self.stopping(looped)
                    {
                        (looped.init, looped.condition) = (init, Some(condition));
                    }
                }
            }
        }
    }

    /// The loop's new declarations and condition, if it needs them.
    fn stopping(&self, looped: &Loop) -> Option<(Vec<Stmt>, Expr)> {
        let written = looped.condition.as_ref().filter(|_| matches!(looped.form, LoopForm::For | LoopForm::While))?;
        let (mut init, mut condition) = (looped.init.clone(), written.clone());
        self.stop(looped, &mut init, &mut condition);
        if let Some(test) = self.wrap_test(looped) {
            condition = condition.binary(BinaryOp::And, test);
        }
        (init != looped.init || condition != *written).then_some((init, condition))
    }

    /// `None` unless the counter is a `u32` that may fall below zero while its comparison holds.
    fn wrap_test(&self, looped: &Loop) -> Option<Expr> {
        let counted = header(self.module, self.function, looped).ok().filter(|it| it.start.ty == Type::U32)?;
        let Step::Add(step @ -0x4000_0000..0) = counted.step else { return None };
        let lowest = match counted.comparison {
            BinaryOp::Greater => self.constant(counted.bound).unwrap_or(0) + 1,
            BinaryOp::GreaterEqual => self.constant(counted.bound).unwrap_or(0),
            _ => return None,
        };
        let is_tested = written_condition(looped) != looped.condition.as_ref();
        (lowest < -step && !is_tested)
            .then(|| has_not_wrapped(self.function.read(counted.counter, looped.header), -step as u32))
    }

    fn stop(&self, looped: &Loop, init: &mut [Stmt], condition: &mut Expr) {
        let ExprKind::Binary(op, left, right) = &mut condition.kind else { return };
        let counted = header(self.module, self.function, looped).ok();
        let (lower, upper, strict) = match *op {
            BinaryOp::And => return [left, right].into_iter().for_each(|part| self.stop(looped, init, part)),
            BinaryOp::Less | BinaryOp::LessEqual => (left, right, BinaryOp::Less),
            BinaryOp::Greater | BinaryOp::GreaterEqual => (right, left, BinaryOp::Greater),
            BinaryOp::NotEqual if let Some(counted) = counted => {
                let is_counter_left = left.kind == ExprKind::Local(counted.counter);
                let counts_up = matches!(counted.step, Step::Add(1..));
                let (lower, upper) = if is_counter_left == counts_up { (left, right) } else { (right, left) };
                let end = if counts_up { counted.start } else { &**lower };
                let upper = if counts_up { Some(&mut **upper) } else { start_of(init, upper) };
                if let Some(upper) = upper.filter(|_| self.is_steady(end))
                    && let Some(fits) = self.fits(upper)
                {
                    only_if(fits, upper, end.clone());
                }
                return;
            }
            _ => return,
        };
        let zero = number(0, lower);
        if let Some(start) = start_of(init, upper)
            && let Some(fits) = self.fits(start)
        {
            // `0 <= 0` would still hold. A counted loop keeps its form, and one that counts down to 0 never ends.
            let needs_test = *op != strict && counted.is_none() && self.is_steady(&fits);
            only_if(fits.clone(), start, zero);
            if needs_test {
                *condition = fits.binary(BinaryOp::And, condition.take());
            }
        } else if let Some(fits) = self.fits(upper) {
            if std::mem::replace(op, strict) != strict {
                let one = number(1, upper);
                **upper = upper.take().binary(BinaryOp::Add, one);
            }
            only_if(fits, upper, zero);
        }
    }

    /// The test that `expr` has not gone below zero, if it is a difference that must not.
    fn fits(&self, expr: &Expr) -> Option<Expr> {
        if expr.ty != Type::U32
            || self.constant(expr).is_some()
            || self.effects.is_observable(expr)
            || expr.holds_statements()
        {
            return None;
        }
        let definition = self.constants.resolve(expr);
        let can_repeat = std::ptr::eq(definition, expr) || self.is_steady(definition);
        match &definition.kind {
            ExprKind::Binary(BinaryOp::Divide | BinaryOp::ShiftRight, dividend, _) if can_repeat => self.fits(dividend),
            ExprKind::Builtin(Builtin::Min, operands) if can_repeat => {
                operands.iter().filter_map(|it| self.fits(it)).reduce(|left, right| left.binary(BinaryOp::And, right))
            }
            ExprKind::Binary(BinaryOp::Subtract, left, right)
                if can_repeat && self.is_plain_difference(left, right) =>
            {
                Some((**left).clone().binary(BinaryOp::GreaterEqual, (**right).clone()))
            }
            _ => Some(expr.clone().binary(BinaryOp::LessEqual, self.largest(expr)?)),
        }
    }

    fn is_plain_difference(&self, left: &Expr, right: &Expr) -> bool {
        let left = self.constants.resolve(left);
        let is_single = matches!(left.kind, ExprKind::Local(_)) || left.whole().is_some();
        is_length(left) || self.constant(left).is_some() || (is_single && self.constant(right).is_some())
    }

    /// The most that `sum` can be without having wrapped. `None` if it may wrap on purpose.
    fn largest(&self, sum: &Expr) -> Option<Expr> {
        let mut terms = Terms::default();
        self.collect(sum, 1, &mut terms);
        if terms.visited > MOST_TERMS {
            None
        } else if terms.subtracts && terms.added.iter().all(|term| is_length(term)) {
            let lengths = terms.added.into_iter().cloned();
            let constant = (terms.constant > 0).then(|| number(terms.constant, sum));
            Some(lengths.chain(constant).reduce(|a, b| a.binary(BinaryOp::Add, b)).unwrap_or(number(0, sum)))
        } else if terms.subtracts && terms.added.iter().any(|term| is_length(term)) {
            Some(number(i32::MAX.into(), sum))
        } else {
            (terms.constant < 0).then(|| number(i64::from(u32::MAX) + terms.constant, sum))
        }
    }

    fn collect<'e>(&'e self, expr: &'e Expr, sign: i64, terms: &mut Terms<'e>) {
        terms.visited += 1;
        let expr = self.constants.resolve(expr);
        match &expr.kind {
            _ if terms.visited > MOST_TERMS => {}
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Subtract), left, right) => {
                self.collect(left, sign, terms);
                self.collect(right, if *op == BinaryOp::Add { sign } else { -sign }, terms);
            }
            _ if let Some(constant) = self.constant(expr) => terms.constant += sign * constant,
            _ if sign > 0 => terms.added.push(expr),
            _ => terms.subtracts = true,
        }
    }

    fn constant(&self, expr: &Expr) -> Option<i64> {
        self.constants.value(self.module, expr)
    }

    /// Whether `expr` has the same value wherever in its scope it is evaluated again.
    fn is_steady(&self, expr: &Expr) -> bool {
        let mut is_steady = !self.effects.is_observable(expr) && !expr.holds_statements();
        self.effects.uses(Node::Expr(expr), &mut |used| {
            is_steady &= match used.root {
                _ if used.kind == UseKind::Measure => true,
                Root::Local(local) => self.own.write_counts.of(local) == 0,
                Root::Global(id) => self.module.global(id).is_some_and(|global| !global.is_writable()),
            };
        });
        is_steady
    }
}

/// The value with which `init` declares `variable`.
fn start_of<'i>(init: &'i mut [Stmt], variable: &Expr) -> Option<&'i mut Expr> {
    init.iter_mut().find_map(|stmt| match &mut stmt.kind {
        StmtKind::Let { local, init } if variable.kind == ExprKind::Local(*local) => init.as_mut(),
        _ => None,
    })
}
