//! A loop that only writes elements and texels, or scatters.

use typeshade_ir::build::{Builder, Callee, Operand, barrier, either, evaluate, looping, update, when};
use typeshade_ir::plan::Workgroups;
use typeshade_ir::{BinaryOp, Block, Builtin, Expr, FunctionId, LocalKind, Stmt, Type};

use super::Planner;
use super::iteration::{BoundLoop, Shape};
use super::statements::DeviceRange;
use crate::plan::unit::{EntryBuilder, Position};

impl Planner<'_> {
    pub(super) fn map(&mut self, bound: BoundLoop, range: Option<DeviceRange>) {
        let (looped, shape) = (bound.looped, self.shape(bound.looped));
        let (entry, iteration) = self.map_entry(bound.clone(), shape);
        let words = match shape.run {
            _ if self.gathers(looped) => "each workgroup gathers in its own memory first".to_owned(),
            1 => "one invocation for each iteration".to_owned(),
            run => format!("one invocation for every {run} iterations"),
        };
        let pass =
            self.draft.add_pass(entry, Some(bound.iterations(iteration)), format!("{}: {words}.", self.title(looped)));
        let workgroups = match range {
            Some(range) => Workgroups::Indirect { resource: range.extents },
            None if self.gathers(looped) => Workgroups::Count { count: looped.value("groups"), per: 1 },
            None => Workgroups::Count { count: looped.value("count"), per: shape.per_workgroup() },
        };
        self.draft.dispatch_loop(pass, workgroups, bound.width.clone());
        if self.gathers(looped) && range.is_none() {
            self.gather_whole(bound);
        }
    }

    /// Gives the function of one iteration too.
    pub(super) fn map_entry(&mut self, mut bound: BoundLoop, shape: Shape) -> (FunctionId, Callee) {
        let looped = bound.looped;
        let preloads = self.preloads(&bound);
        let body = self.iteration(&mut bound, preloads.role(), looped.step.body.clone(), &preloads);
        let iteration = self.loading_iteration(&bound, &preloads, &body);

        let mut entry = EntryBuilder::new(Builder::new(&bound.name, Type::Void), shape.workgroup, looped.step.header());
        let Position { workgroup, lane, grid } = entry.position();
        let code = &mut entry.code;
        // Neighbouring lanes take neighbouring iterations, so that their loads and stores merge.
        let run_of = |code: &mut Builder, number: &Expr| {
            let (first, declaration) =
                code.declaration("first", LocalKind::Const, number.times(shape.per_workgroup()).plus(&lane));
            let first = &first;
            let run =
                Run { iteration: &iteration, first, length: shape.run, gap: shape.workgroup, count: &bound.count };
            let (mut whole, arguments) = preloads.load(&bound, &run.numbers(), code);
            whole.extend(arguments.into_iter().map(|arguments| evaluate(body.call(arguments))));
            vec![declaration, run.statement(Some(whole), code)]
        };
        if self.gathers(looped) {
            let scatters = || bound.binder.containers.values().filter_map(|container| container.scatter.as_ref());
            let mut steps: Block = scatters().filter_map(|it| it.start(&lane, shape.workgroup, code)).collect();
            steps.extend((!steps.is_empty()).then(|| barrier(Builtin::WorkgroupBarrier)));
            let (round, start) = code.declaration("round", LocalKind::Let, workgroup);
            let (rounds, run) = ((&bound.count).over_rounding_up(shape.per_workgroup()), run_of(code, &round));
            let next = update(&round, BinaryOp::Add, grid.component(0));
            steps.push(looping(vec![start], round.below(rounds), vec![next], run));
            steps.push(barrier(Builtin::WorkgroupBarrier));
            steps.extend(scatters().filter_map(|it| it.finish(&lane, shape.workgroup, code)));
            code.extend(steps);
        } else {
            let run = run_of(code, &workgroup);
            code.extend(run);
        }
        (self.unit.add_entry(entry), iteration)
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
