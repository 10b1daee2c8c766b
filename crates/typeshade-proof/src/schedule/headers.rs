//! Brings the condition of a loop into the form `counter < bound`, with a bound that the loop leaves alone.

use typeshade_analysis::counted::{self, mirror};
use typeshade_analysis::effects::{EffectLookup, Use};
use typeshade_analysis::integers::{Premise, PremiseKind};
use typeshade_ir::build::{self, Operand, literal};
use typeshade_ir::{
    BinaryOp, Block, Builtin, Expr, ExprKind, Function, Literal, LocalKind, Loop, Node, Stmt, StmtKind, Type,
};

use super::Scheduler;
use super::counting::Counted;
use crate::code;

/// Evaluates before its loop a bound such as `weights().length`, which would else become statements in the condition.
pub fn hold_bounds(effects: &dyn EffectLookup, function: &mut Function) {
    let mut body = std::mem::take(&mut function.body);
    build::each_block(&mut body, &mut |block| {
        for mut stmt in std::mem::take(block) {
            let varying = stmt.holds_loop().then(|| code::varying(effects, std::slice::from_ref(&stmt)));
            let is_steady = |side: &Expr| {
                let is_unchanged = |used: &Use<'_>| {
                    used.root.local().is_some_and(|local| varying.iter().all(|varying| !varying.contains(&local)))
                };
                !effects.is_observable(side) && code::uses_of(effects, Node::Expr(side)).iter().all(is_unchanged)
            };
            if let StmtKind::Loop(looped) = &mut stmt.kind
                && let Some(Expr { kind: ExprKind::Binary(op, left, right), .. }) = &mut looped.condition
                && op.is_comparison()
            {
                for side in [left, right].into_iter().filter(|side| side.holds_statements() && is_steady(side)) {
                    **side = build::hold(function, "bound", LocalKind::Const, side.take(), block);
                }
            }
            block.push(stmt);
        }
    });
    function.body = body;
}

impl Scheduler<'_> {
    pub(super) fn closed_form(&mut self, looped: &Loop) -> Option<Counted> {
        let (mut looped, mut before) = (looped.clone(), Block::new());
        self.hold_pushed_lengths(&mut looped, &mut before);
        let premise = self.move_offset(&mut looped);
        let mut counted = self.count_iterations(&looped)?;
        counted.before.splice(0..0, before);
        counted.premises.extend(premise);
        Some(counted)
    }

    /// A loop that only writes the elements of a pushed array does not change its length.
    fn hold_pushed_lengths(&mut self, looped: &mut Loop, before: &mut Block) {
        let repeated = [&looped.body[..], &looped.update].concat();
        let (written, pushed) = (code::written(self.effects, &repeated), self.pushed.clone());
        let pushes =
            |node: Node<'_>| matches!(node, Node::Expr(Expr { kind: ExprKind::Builtin(Builtin::ArrayPush, _), .. }));
        let Some(condition) =
            looped.condition.as_mut().filter(|_| !repeated.iter().any(|stmt| Node::Stmt(stmt).any(pushes)))
        else {
            return;
        };
        condition.rewrite(&mut |part| {
            if let ExprKind::Builtin(Builtin::ArrayLength, arguments) = &part.kind
                && pushed.iter().any(|array| written.contains(array) && arguments[0].kind == ExprKind::Local(*array))
            {
                *part = self.hold("length", part.clone(), before);
            }
        });
    }

    /// Makes `i + k < n` into `i < n - k`, which is the same while nothing wraps.
    fn move_offset(&self, looped: &mut Loop) -> Option<Premise> {
        let [Stmt { kind: StmtKind::Let { local: counter, init: Some(start) }, .. }] = &looped.init[..] else {
            return None;
        };
        let ExprKind::Binary(op, left, right) = &looped.condition.as_ref()?.kind else { return None };
        let (op, sum, bound) = if left.mentions(*counter) { (*op, left, right) } else { (mirror(*op), right, left) };
        let offset = match &sum.kind {
            ExprKind::Binary(BinaryOp::Add, own, offset) | ExprKind::Binary(BinaryOp::Add, offset, own)
                if own.kind == ExprKind::Local(*counter) =>
            {
                &**offset
            }
            _ => return None,
        };
        let varying = code::varying(self.effects, &[&looped.init[..], &looped.body, &looped.update].concat());
        let is_rising = matches!(op, BinaryOp::Less | BinaryOp::LessEqual) && matches!(sum.ty, Type::I32 | Type::U32);
        (is_rising && [start, offset, bound].into_iter().all(|it| self.is_steady(it, &varying))).then_some(())?;

        let end =
            if op == BinaryOp::Less { (**bound).clone() } else { (&**bound).plus(1.expr().convert(sum.ty.clone())) };
        let end = if sum.ty == Type::U32 { end.at_least(offset) } else { end };
        let mut moved = Loop { condition: Some(self.read(*counter).below(end.minus(offset))), ..looped.clone() };
        let counted::Step::Add(step @ 1..) = counted::header(self.context.module, &self.function, &moved).ok()?.step
        else {
            return None;
        };
        (!code::written(self.effects, &moved.body).contains(counter)).then_some(())?;

        let limit = f64::from(i32::MAX / 2 - 1) - step as f64;
        let is_small = |value: &Expr| {
            let value = value.clone().convert(Type::F64);
            (&value).below(literal(Literal::F64(limit))).op(BinaryOp::And, value.above(literal(Literal::F64(-limit))))
        };
        let holds = [start, offset, bound].map(is_small).into_iter().reduce(|all, next| all.op(BinaryOp::And, next))?;
        std::mem::swap(looped, &mut moved);
        Some(Premise { holds, text: "the counter of the loop does not wrap".to_owned(), kind: PremiseKind::Room })
    }
}
