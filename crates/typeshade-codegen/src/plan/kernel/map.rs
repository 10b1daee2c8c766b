//! A loop that only writes elements and texels, or scatters.

use typeshade_ir::plan::Workgroups;
use typeshade_ir::{BinaryOp, Block, Builtin, Expr, Stmt, Type};

use super::statements::DeviceRange;
use super::{Looped, Planner};
use crate::plan::code::{Builder, Callee, Operand, barrier, either, evaluate, when};
use crate::plan::unit::{EntryBuilder, Position};

impl Planner<'_> {
    pub(super) fn map(&mut self, looped: Looped, range: Option<DeviceRange>) {
        if range.is_none() {
            self.host_range(looped);
        }
        let mut bound = self.bind_loop(looped, range, &[], None);
        let code = self.begin_iteration(&bound, "iteration", Type::Void);
        let iteration = self.finish_iteration(code, self.body_of(looped), None, &mut bound.binder);

        let shape = self.shape(looped);
        let mut entry = EntryBuilder::new(Builder::new(&bound.name, Type::Void), shape.workgroup, looped.facts.header);
        let Position { workgroup, lane, .. } = entry.position();
        let code = &mut entry.code;
        let first = code.constant("first", workgroup.times(shape.per_workgroup()).plus(&lane));
        // Neighbouring lanes take neighbouring iterations, so that their loads and stores merge.
        let run_from = |code: &mut Builder, first: &Expr| {
            vec![run(&iteration, first, (shape.run, shape.workgroup), &bound.count, code)]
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
            Some(_) => Workgroups::Indirect { resource: self.state_resource() },
            None => Workgroups::Count { count: looped.value("count"), per: shape.per_workgroup() },
        };
        self.draft.dispatch(pass, workgroups);
    }
}

/// Runs `length` iterations from `first` on, `gap` apart, as far as they are below `count`. A whole run has no branch
/// between its iterations, so that a driver can start all their loads at once.
pub fn run(iteration: &Callee, first: &Expr, (length, gap): (u32, u32), count: &Expr, code: &mut Builder) -> Stmt {
    let number = |step: u32| first.plus(step.saturating_mul(gap));
    let whole = (0..length).map(|step| evaluate(iteration.call([number(step)])));
    let is_whole = number(length - 1).below(count);
    if length == 1 {
        return when(is_whole, whole);
    }
    let rest =
        code.count_up("k", (first, count), (BinaryOp::Add, gap), |_, k| vec![evaluate(iteration.call([k.clone()]))]);
    either(is_whole, whole, [rest])
}
