//! A loop that only writes elements and texels, or scatters.

use typeshade_ir::build::{Builder, Callee, Operand, barrier, either, evaluate, when};
use typeshade_ir::plan::Workgroups;
use typeshade_ir::{BinaryOp, Block, Builtin, Expr, Stmt, Type};

use super::Planner;
use super::iteration::BoundLoop;
use super::statements::DeviceRange;
use crate::plan::unit::{EntryBuilder, Position};

impl Planner<'_> {
    pub(super) fn map(&mut self, mut bound: BoundLoop, range: Option<DeviceRange>) {
        let looped = bound.looped;
        let (preloading, iteration) = self.preloading(&mut bound).unzip();
        let iteration = iteration.unwrap_or_else(|| self.iteration(&mut bound, "iteration", looped.step.body.clone()));

        let shape = self.shape(looped);
        let mut entry = EntryBuilder::new(Builder::new(&bound.name, Type::Void), shape.workgroup, looped.step.header());
        let Position { workgroup, lane, .. } = entry.position();
        let code = &mut entry.code;
        let first = code.constant("first", workgroup.times(shape.per_workgroup()).plus(&lane));
        // Neighbouring lanes take neighbouring iterations, so that their loads and stores merge.
        let run_from = |code: &mut Builder, first: &Expr| {
            let run =
                Run { iteration: &iteration, first, length: shape.run, gap: shape.workgroup, count: &bound.count };
            let whole = preloading.as_ref().map(|preloading| preloading.run(&bound, run.numbers(), code));
            vec![run.statement(whole, code)]
        };
        if self.gathers(looped) {
            let scatters = || bound.binder.containers.values().filter_map(|container| container.scatter.as_ref());
            let mut steps: Block = scatters().filter_map(|it| it.start(&lane, shape.workgroup, code)).collect();
            steps.extend((!steps.is_empty()).then(|| barrier(Builtin::WorkgroupBarrier)));
            let end = (&first).plus(shape.per_workgroup()).at_most(&bound.count);
            steps.push(code.count_up(
                "next",
                (first, end),
                (BinaryOp::Add, shape.workgroup.saturating_mul(shape.run)),
                run_from,
            ));
            steps.push(barrier(Builtin::WorkgroupBarrier));
            steps.extend(scatters().filter_map(|it| it.finish(&lane, shape.workgroup, code)));
            code.extend(steps);
        } else {
            let run = run_from(code, &first);
            code.extend(run);
        }
        let comment = match shape.run * shape.rounds {
            1 => format!("{}: one invocation for each iteration.", self.title(looped)),
            run => format!("{}: one invocation for every {run} iterations.", self.title(looped)),
        };
        let pass = self.draft.add_pass(self.unit.add_entry(entry), Some(bound.iterations(iteration)), comment);
        let workgroups = match range {
            Some(range) => Workgroups::Indirect { resource: range.extents },
            None => Workgroups::Count { count: looped.value("count"), per: shape.per_workgroup() },
        };
        self.draft.dispatch_loop(pass, workgroups, bound.width);
    }
}

/// `length` iterations from `first` on, `gap` apart, as far as they are below `count`.
pub struct Run<'a> {
    pub iteration: &'a Callee,
    pub first: &'a Expr,
    pub length: u32,
    pub gap: u32,
    pub count: &'a Expr,
}

impl Run<'_> {
    fn number(&self, step: u32) -> Expr {
        self.first.plus(step.saturating_mul(self.gap))
    }

    fn numbers(&self) -> Vec<Expr> {
        (0..self.length).map(|step| self.number(step)).collect()
    }

    /// A whole run has no branch between its iterations. `whole` is a better way to take one.
    pub fn statement(&self, whole: Option<Block>, code: &mut Builder) -> Stmt {
        let call = |number: Expr| evaluate(self.iteration.call([number]));
        let whole = whole.unwrap_or_else(|| self.numbers().into_iter().map(call).collect());
        let is_whole = self.number(self.length - 1).below(self.count);
        if self.length == 1 {
            return when(is_whole, whole);
        }
        let rest =
            code.count_up("k", (self.first, self.count), (BinaryOp::Add, self.gap), |_, k| vec![call(k.clone())]);
        either(is_whole, whole, [rest])
    }
}
