//! How far an index moves from one iteration of a loop to the next. This is a guess: speed depends on it, and no result.

use rustc_hash::FxHashMap;
use typeshade_analysis::effects::UseKind;
use typeshade_analysis::schedule::element_of;
use typeshade_ir::{BinaryOp, Builtin, Expr, ExprKind, LocalId, Node, Stmt, StmtKind};

use super::super::Scheduler;
use crate::code;

/// Elements that are no further apart mostly share a line of the cache.
const NEAR: i64 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stride {
    #[default]
    Still,
    Near,
    Far,
}

/// The strides of the variables of some code, along one counter.
pub struct Strides<'a> {
    scheduler: &'a Scheduler<'a>,
    of_locals: FxHashMap<LocalId, Stride>,
}

impl Scheduler<'_> {
    pub(super) fn strides(&self, counter: LocalId, code: &[Stmt]) -> Strides<'_> {
        let mut strides = Strides { scheduler: self, of_locals: FxHashMap::from_iter([(counter, Stride::Near)]) };
        code::each_stmt(code, &mut |stmt| {
            let (local, value) = match &stmt.kind {
                StmtKind::Let { local, init: Some(value) } => (*local, value),
                StmtKind::Assign { target: Expr { kind: ExprKind::Local(local), .. }, value, .. } => (*local, value),
                _ => return,
            };
            let stride = strides.of(value);
            let known = strides.of_locals.entry(local).or_default();
            *known = stride.max(*known);
        });
        strides
    }

    /// The index of each element that `code` uses, with whether it writes there.
    pub(super) fn indexes<'c>(&self, code: &'c [Stmt]) -> Vec<(&'c Expr, bool)> {
        let uses = code::uses(self.effects, code).into_iter();
        uses.filter_map(|used| Some((element_of(used.place?)?.1, used.kind == UseKind::Write))).collect()
    }
}

impl Strides<'_> {
    pub fn of(&self, index: &Expr) -> Stride {
        let is_small =
            |factor: &Expr, most: i64| self.scheduler.context.constant(factor).is_some_and(|it| it.abs() <= most);
        match &index.kind {
            ExprKind::Local(local) => self.of_locals.get(local).copied().unwrap_or_default(),
            ExprKind::Convert(inner) | ExprKind::Unary(_, inner) => self.of(inner),
            ExprKind::Conditional(_, then, otherwise) => self.of(then).max(self.of(otherwise)),
            ExprKind::Builtin(Builtin::Min | Builtin::Max | Builtin::Clamp | Builtin::Abs, arguments) => {
                arguments.iter().map(|argument| self.of(argument)).max().unwrap_or_default()
            }
            ExprKind::Binary(BinaryOp::Multiply, factor, other)
            | ExprKind::Binary(BinaryOp::Multiply, other, factor)
                if is_small(factor, NEAR) =>
            {
                self.of(other)
            }
            ExprKind::Binary(BinaryOp::ShiftLeft, other, bits) if is_small(bits, NEAR.ilog2().into()) => self.of(other),
            ExprKind::Binary(op, left, right) if !matches!(op, BinaryOp::Multiply | BinaryOp::ShiftLeft) => {
                self.of(left).max(self.of(right))
            }
            ExprKind::Call(id, arguments)
                if let callee = &self.scheduler.context.module[*id]
                    && let [Stmt { kind: StmtKind::Return(Some(result)), .. }] = &callee.body[..]
                    && !result.any_part(|part| matches!(part.kind, ExprKind::Call(..))) =>
            {
                let of_locals = callee.params.iter().zip(arguments).map(|(param, it)| (param.local, self.of(it)));
                Strides { scheduler: self.scheduler, of_locals: of_locals.collect() }.of(result)
            }
            _ => {
                let moves = |node: Node<'_>| matches!(node, Node::Expr(it @ Expr { kind: ExprKind::Local(_), .. }) if self.of(it) != Stride::Still);
                if Node::Expr(index).any(moves) { Stride::Far } else { Stride::Still }
            }
        }
    }
}
