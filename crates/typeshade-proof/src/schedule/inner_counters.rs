//! Gives closed forms to the inner loops that write elements, so that the proof of an outer loop sees their indexes.
//!
//! A `k++` in the innermost loop of a grid becomes `k += w` before that loop, and so on outward.

use typeshade_ir::build::update;
use typeshade_ir::{BinaryOp, Block, Child, LocalId, Loop, OrderedSet, Stmt, StmtKind};

use super::Scheduler;
use super::counting::{Counted, increment};
use crate::code;

/// The outer loop.
struct Outer {
    declared: OrderedSet<LocalId>,
    varying: OrderedSet<LocalId>,
}

impl Scheduler<'_> {
    pub(super) fn close_inner_loops(&mut self, looped: &mut Loop) {
        let varying = &code::varying(self.effects, &looped.body) | &code::varying(self.effects, &looped.update);
        let outer = Outer { declared: code::declared(&looped.body), varying };
        self.close_loops(&mut looped.body, &outer, true);
    }

    /// Where `is_certain`, no condition stands between the outer loop and `block`.
    fn close_loops(&mut self, block: &mut Block, outer: &Outer, mut is_certain: bool) {
        for mut next in std::mem::take(block) {
            let is_loop = matches!(next.kind, StmtKind::Loop(_));
            next.children_mut(|child| {
                if let Child::Block(inner) = child {
                    self.close_loops(inner, outer, is_certain && is_loop);
                }
            });
            let closed = self.closed_loop(&next, outer, is_certain);
            is_certain &= !next.may_leave(&[StmtKind::Continue]);
            block.extend(closed.unwrap_or_else(|| vec![next]));
        }
    }

    fn closed_loop(&mut self, stmt: &Stmt, outer: &Outer, is_certain: bool) -> Option<Block> {
        let looped = code::as_loop(stmt)?;
        code::written(self.effects, &looped.body).into_iter().find_map(|local| self.resource(local))?;
        let Counted { mut before, level, body, premises } = self.closed_form(looped)?;
        if before.is_empty() || !premises.is_empty() || code::breaks(&body) {
            return None;
        }
        for position in 0..before.len() {
            let Some((variable, amount, is_taken)) = increment(&before[position]) else { continue };
            let amount = self.written_out(amount, &before[..position]);
            // A variable from outside must move alike in every outer iteration. Else it is better left a cursor.
            let is_regular = is_certain && self.is_steady(&amount, &outer.varying);
            if !is_regular && !outer.declared.contains(&variable) {
                return None;
            }
            let op = if is_taken { BinaryOp::Subtract } else { BinaryOp::Add };
            before[position] = update(self.read(variable), op, amount).located(before[position].origin);
        }
        before.push(super::counting::as_stmt(&level, body));
        Some(before)
    }
}
