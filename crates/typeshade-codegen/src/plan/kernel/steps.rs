//! Follows the steps of a schedule. A branch and a repeat become jumps that the driver takes.

use std::ops::Range;

use typeshade_analysis::schedule::Step;
use typeshade_ir::build::Operand;
use typeshade_ir::layout::{self, Space};
use typeshade_ir::plan::{self, Resource, ValueName};
use typeshade_ir::{Expr, LocalId, Node, Root};

use super::statements::Next;
use super::{Looped, Planner};

impl<'a> Planner<'a> {
    /// `steps` start at `position`. Gives the statements at their end, which are still to be planned.
    pub(super) fn steps(&mut self, steps: &'a [Step], position: usize) -> Range<usize> {
        let mut run = position..position;
        for step in steps {
            let (position, end) = (run.end, run.end + step.size());
            match step {
                Step::Once(_) | Step::Assume(_) => {
                    run.end = end;
                    continue;
                }
                Step::Scratch { array, length } => {
                    self.statements(run, Next::Host);
                    self.scratch_array(*array, length);
                }
                Step::Parallel(step) => {
                    let looped = Looped { index: self.draft.loop_steps.len(), position, step };
                    let range = self.statements(run, Next::Loop(looped));
                    let first = self.draft.steps.len();
                    self.run_loop(looped, range);
                    self.draft.loop_steps.push((step.header(), first..self.draft.steps.len()));
                }
                Step::Branch { condition, then, otherwise } => self.branch(run, end, condition, [then, otherwise]),
                Step::Repeat { condition, body, .. } => self.repeat(run, end, condition, body),
            }
            run = end..end;
        }
        run
    }

    fn scratch_array(&mut self, array: LocalId, length: &Expr) {
        let (local, name) = (&self.source.function[array], self.source.name(Root::Local(array)));
        let touches = self.source.touches([Node::Expr(length)]);
        self.fetch(&touches.used);
        self.host.admit(&touches);
        self.host.output(name.clone(), &format!("{}_length", local.name), length.clone());
        let stride = local.ty.element().map_or(0, |element| layout::stride(&element, Space::Storage));
        let scratch = Resource::Scratch { name: local.name.clone(), stride, length: Some(name.clone()), zeroed: false };
        self.scratch_arrays.insert(array, self.draft.resource(scratch));
    }

    /// The branch stands after the statements `before`, and ends at `end`.
    fn branch(&mut self, before: Range<usize>, end: usize, condition: &Expr, [then, otherwise]: [&'a [Step]; 2]) {
        let position = before.end;
        let joined = self.device_variables(before.clone(), end, end);
        self.statements(before, Next::Jump(&[]));
        let taken = self.decide(position, position, condition);
        let (on_device, skip) = (self.on_device.clone(), self.jump());
        let middle = self.arm(then, position + 1, &joined);
        self.call_host(middle);
        let (leave, after_then) = (self.jump(), std::mem::replace(&mut self.on_device, on_device));
        self.arm(otherwise, middle, &joined);
        self.call_host(end);
        self.on_device.extend(after_then);
        self.leave_only(&joined);
        match self.draft.steps.len() - leave - 1 {
            0 => _ = self.draft.steps.pop(),
            count => self.draft.steps[leave] = plan::Step::Skip { count, unless: None },
        }
        let count = self.draft.steps.len().min(leave + 1) - skip - 1;
        self.draft.steps[skip] = plan::Step::Skip { count, unless: Some(taken) };
    }

    /// The condition is computed before the loop and at the end of its body, so an iteration ends with one host call.
    fn repeat(&mut self, before: Range<usize>, end: usize, condition: &Expr, body: &'a [Step]) {
        let position = before.end;
        let carried = self.device_variables(before.clone(), end, position);
        self.statements(before, Next::Jump(&carried));
        let goes_on = self.decide(position, position, condition);
        let skip = self.jump();
        self.repeats += 1;
        self.arm(body, position + 1, &carried);
        self.repeats -= 1;
        self.decide(position, end, condition);
        self.leave_only(&carried);
        let count = self.draft.steps.len() - skip;
        self.draft.steps.push(plan::Step::Repeat { count });
        self.draft.steps[skip] = plan::Step::Skip { count, unless: Some(goes_on) };
    }

    /// Plans steps after which `variables` are in the state. Gives the position after them.
    fn arm(&mut self, steps: &'a [Step], position: usize, variables: &[Root]) -> usize {
        let rest = self.steps(steps, position);
        self.statements(rest.clone(), Next::Jump(variables));
        rest.end
    }

    /// Has the host compute the condition of the step at `position`, with all that is used from `next` on.
    fn decide(&mut self, position: usize, next: usize, condition: &Expr) -> ValueName {
        let (touches, name) = (&self.source.touches[position], ValueName::from(format!("step{position}.holds")));
        self.peek(&touches.used);
        self.host.admit(touches);
        self.host.output(name.clone(), "holds", condition.choose(1, 0));
        self.call_host(next);
        name
    }

    /// Makes room for a jump whose length is not known yet.
    fn jump(&mut self) -> usize {
        self.draft.steps.push(plan::Step::Skip { count: 0, unless: None });
        self.draft.steps.len() - 1
    }

    /// The variables from before a branch or a repeat that the device may come to hold, and that are used from `live`
    /// on. The step stands after the statements `before`, and ends at `end`.
    fn device_variables(&self, before: Range<usize>, end: usize, live: usize) -> Vec<Root> {
        let (source, mut lost) = (self.source, self.lost());
        loop {
            let count = lost.len();
            for position in before.start..end {
                let touches = &source.touches[position];
                if source.statements[position].is_none() || !touches.suits_host(|variable| !lost.contains(&variable)) {
                    lost.extend(&touches.written);
                }
            }
            if lost.len() == count {
                break;
            }
        }
        let crosses = |&it: &Root| source.is_declared_before(before.end, it) && source.is_used_from(live, it);
        lost.into_iter().filter(|it| crosses(it) && !source.is_container(*it)).collect()
    }

    /// Forgets the variables that have ended with a branch or a repeat.
    fn leave_only(&mut self, variables: &[Root]) {
        let source = self.source;
        self.on_device.retain(|&it, _| variables.contains(&it) || source.is_container(it));
    }
}
