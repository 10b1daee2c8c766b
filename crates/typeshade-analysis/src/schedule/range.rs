//! The values that a counted loop runs over.

use typeshade_diagnostics::Span;
use typeshade_ir::build::{Operand, generated};
use typeshade_ir::{BinaryOp, Expr, ExprKind, Literal, LocalId, Node, Type};

/// Iteration `k` has the counter `start + k * step`, and runs while `counter comparison bound`.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub counter: LocalId,
    pub start: Expr,
    /// `<` or `<=` with a positive step, `>` or `>=` with a negative one; or `!=` with a step of 1 or -1.
    pub comparison: BinaryOp,
    pub bound: Expr,
    /// Never 0.
    pub step: i64,
}

/// One loop of a nest.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub range: Range,
    /// The loop that it comes from.
    pub header: Span,
}

impl Range {
    pub const fn nodes(&self) -> [Node<'_>; 2] {
        [Node::Expr(&self.start), Node::Expr(&self.bound)]
    }

    /// The number of iterations, as a `u32`.
    pub fn count(&self) -> Expr {
        self.count_between(&self.start, &self.bound)
    }

    /// As [`Self::count`], with values that stand for the start and the bound. They are evaluated several times.
    pub fn count_between(&self, start: &Expr, bound: &Expr) -> Expr {
        self.count_by(start, bound, &(self.step.unsigned_abs() as u32).expr())
    }

    /// The same, where the counter moves by `length`, a `u32`, in the direction of the step.
    pub fn count_by(&self, start: &Expr, bound: &Expr, length: &Expr) -> Expr {
        let (low, high) = if self.step > 0 { (start, bound) } else { (bound, start) };
        let distance = high.to_u32().minus(low.to_u32());
        let is_unit = length.kind == ExprKind::Literal(Literal::U32(1));
        let starts_at_zero = low.kind == ExprKind::Literal(Literal::U32(0));
        let count = match self.comparison {
            BinaryOp::NotEqual => return distance,
            BinaryOp::Less | BinaryOp::Greater if is_unit && starts_at_zero => return distance,
            BinaryOp::Less | BinaryOp::Greater if is_unit => distance,
            BinaryOp::Less | BinaryOp::Greater => distance.minus(1).over(length).plus(1),
            _ => distance.over(length).plus(1),
        };
        start.op(self.comparison, bound).choose(count, 0)
    }

    /// The number of the iteration, from 0, in which the counter is `counter`.
    pub fn trip(&self, counter: &Expr) -> Expr {
        let (low, high) = if self.step > 0 { (&self.start, counter) } else { (counter, &self.start) };
        high.to_u32().minus(low.to_u32()).over(self.step.unsigned_abs() as u32)
    }
}

/// The counter's value in the iteration `number`. Unsigned arithmetic wraps to the same bits.
pub fn counter_at(start: &Expr, step: i64, number: &Expr) -> Expr {
    let distance = number.times(step.unsigned_abs() as u32).convert(start.ty.clone());
    if step > 0 { start.plus(distance) } else { start.minus(distance) }
}

/// The number of iterations, as an `f64`, which does not wrap.
pub fn cells(levels: &[Level]) -> Expr {
    let counts = levels.iter().map(|level| level.range.count().convert(Type::F64));
    counts.reduce(Operand::times).unwrap_or(1.expr().convert(Type::F64))
}

/// The same as a `u32`.
pub fn count(levels: &[Level]) -> Expr {
    levels.iter().map(|level| level.range.count()).reduce(Operand::times).unwrap_or(1.expr())
}

/// The number of the iteration at hand, from 0.
pub fn number(levels: &[Level]) -> Expr {
    let trip =
        |Level { range, .. }: &Level| range.trip(&generated(ExprKind::Local(range.counter), range.start.ty.clone()));
    let Some((first, inner)) = levels.split_first() else { return 0.expr() };
    inner.iter().fold(trip(first), |outer, level| outer.times(level.range.count()).plus(trip(level)))
}
