//! The workgroups of a light scatter. Each gathers in its own memory, and ends with an atomic for each element there. So
//! there are few of them, and each takes many runs.

use typeshade_ir::build::{Operand, builtin};
use typeshade_ir::{BinaryOp, Builtin, Expr, LocalId, Node, OrderedSet, Type};

use super::iteration::{BoundLoop, Shape};
use super::{Looped, Planner};
use crate::plan::draft::DraftTuned;

/// A workgroup takes at least so many iterations, and there are at most so many invocations. Those fill a GPU.
const FEWEST_ITERATIONS: u32 = 4096;
const MOST_INVOCATIONS: u32 = 1 << 18;

/// The workgroup of the pass that gathers whole arrays, and the elements that fill its memory.
const WHOLE_WORKGROUP: u32 = 256;
const WHOLE_ELEMENTS: u32 = 4096;

fn workgroups(shape: Shape, count: &Expr) -> Expr {
    let most = (MOST_INVOCATIONS / shape.workgroup.max(64)).max(1);
    count.over_rounding_up(FEWEST_ITERATIONS.max(shape.per_workgroup())).at_most(most)
}

fn arrays(looped: Looped) -> OrderedSet<LocalId> {
    looped.step.scatters.iter().map(|scatter| scatter.array).collect()
}

impl Planner<'_> {
    /// How many workgroups a map of `count` iterations takes.
    pub(super) fn workgroups_for(&self, looped: Looped, count: &Expr) -> Expr {
        let shape = self.shape(looped);
        if self.gathers(looped) { workgroups(shape, count) } else { count.over_rounding_up(shape.per_workgroup()) }
    }

    fn whole_shape(&self, looped: Looped) -> Shape {
        Shape { workgroup: self.chosen_workgroup().unwrap_or(WHOLE_WORKGROUP), ..self.shape(looped) }
    }

    pub(super) fn size_gathering(&mut self, looped: Looped, count: &Expr) {
        if !self.gathers(looped) {
            return;
        }
        self.host.output(looped.value("groups"), "groups", self.workgroups_for(looped, count));
        let arrays = arrays(looped);
        let lengths = arrays.iter().map(|&it| builtin(Builtin::ArrayLength, Type::U32, [self.host.code.read(it)]));
        let longest = lengths.reduce(Operand::at_least).expect("the loop scatters");
        self.host.admit(&self.source.touches([Node::Expr(&longest)]));
        let fits = longest.op(BinaryOp::LessEqual, WHOLE_ELEMENTS / arrays.len() as u32);
        self.host.output(
            looped.value("whole_groups"),
            "whole_groups",
            fits.choose(workgroups(self.whole_shape(looped), count), 0),
        );
        self.host.output(looped.value("one"), "one", 1.expr());
    }

    /// A branch around an atomic makes NVIDIA's code three times as slow, even where every iteration takes one way.
    pub(super) fn gather_whole(&mut self, mut bound: BoundLoop) {
        let (looped, arrays) = (bound.looped, arrays(bound.looped));
        for &array in &arrays {
            let Some(scatter) = &mut bound.binder.containers[&array].scatter else { continue };
            *scatter =
                scatter.whole(&self.source.function[array].name, WHOLE_ELEMENTS / arrays.len() as u32, self.unit);
            let writes = bound.binder.scatters.iter_mut().filter(|(it, _)| it.array == array);
            writes.for_each(|(_, callee)| callee.clone_from(&scatter.callee));
        }
        bound.name += "_whole";
        let (entry, _) = self.map_entry(bound, self.whole_shape(looped));
        let workgroups = Some(["whole_groups", "one", "one"].map(|name| looped.value(name)));
        let tuned = DraftTuned { workgroups, cooperates: true, ..DraftTuned::new(entry) };
        self.draft.add_tuned(tuned, format!("{}, for an array that fits in a workgroup's memory.", self.title(looped)));
    }
}
