//! Moves an inner loop outside the loops around it, as column sums need.
//!
//! The same statements run, and those of one iteration of the moved loop keep their order. So the new nest means the
//! same whenever its outer loop is independent, which the caller goes on to prove.

use typeshade_analysis::counted::{self, Step};
use typeshade_analysis::schedule::{Level, Range};
use typeshade_ir::{Block, Loop, Stmt, StmtKind};

use super::Scheduler;
use super::counting::as_stmt;
use super::nests::FEW_ITERATIONS;
use crate::code;
use crate::context::Resource;

impl Scheduler<'_> {
    /// One nest for each inner loop that can move, the nearest first.
    pub(super) fn interchanges(&self, outer: &Loop) -> Vec<Loop> {
        let whole = [Stmt::new(StmtKind::Loop(Box::new(outer.clone())), outer.header)];
        let only_stores = |code: &[Stmt]| {
            let is_stored =
                |it| self.resource(it).is_some_and(|it| it != Resource::Collection) && !self.pushed.contains(&it);
            code::written_outside(self.effects, code).into_iter().all(is_stored)
        };
        let varying = code::varying(self.effects, &whole);
        let (mut nests, mut between, mut current) = (Vec::new(), Block::new(), outer);
        for depth in 0.. {
            let Some((Stmt { kind: StmtKind::Loop(inner), .. }, before)) = current.body.split_last() else { break };
            // These run again in every iteration of the moved loop.
            let header = [&current.init[..], before, &current.update].concat();
            let repeats_work =
                before.iter().any(Stmt::holds_loop) || current.condition.iter().any(|it| self.effects.may_write(it));
            if repeats_work || !code::written_outside(self.effects, &header).is_empty() {
                break;
            }
            between.extend_from_slice(before);
            current = inner;
            let Ok(header) = counted::header(self.context.module, &self.function, inner) else { continue };
            let (start, bound) = (self.written_out(header.start, &between), self.written_out(header.bound, &between));
            if let Step::Add(step) = header.step
                && [&start, &bound].into_iter().all(|end| self.is_steady(end, &varying))
                && self.constant_count(inner).is_none_or(|count| count > FEW_ITERATIONS)
                && only_stores(&inner.body)
                && !code::breaks(&inner.body)
            {
                let range = Range { counter: header.counter, start, comparison: header.comparison, bound, step };
                let mut rest = whole.to_vec();
                open_loop(&mut rest, depth + 1);
                nests.extend(code::as_loop(&as_stmt(&Level { range, header: inner.header }, rest)).cloned());
            }
        }
        nests
    }
}

/// Puts its body in the place of the loop that is `depth` loops inside the last statement of `block`.
fn open_loop(block: &mut Block, depth: usize) {
    let Some(Stmt { kind: StmtKind::Loop(looped), .. }) = block.last_mut() else { return };
    if depth > 0 {
        return open_loop(&mut looped.body, depth - 1);
    }
    let body = std::mem::take(&mut looped.body);
    block.pop();
    block.extend(body);
}
