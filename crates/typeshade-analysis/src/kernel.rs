//! What is known of a kernel function. `typeshade-proof` finds it out, and plans and the interpreter read it.

mod dialect;
mod grown;
mod in_place;
mod pushed_length;

use std::sync::Arc;

pub use dialect::*;
pub use grown::unproved_elements;
pub use in_place::in_place_pairs;
pub use pushed_length::tells_length;
use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{Expr, Function, FunctionId, LocalId, Loop, Node, OrderedMap};

use crate::accumulation::Combine;
use crate::schedule::Schedule;

/// The facts of each kernel function that has no error.
pub type Kernels = OrderedMap<FunctionId, Arc<Kernel>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    /// The arrays, collections and textures that the body writes, pushes or adds to, in parameter order.
    pub written: Vec<LocalId>,
    /// The arrays that the body pushes to. They start empty.
    pub pushed: Vec<LocalId>,
    /// Whether the dialect's verdicts are the ones that count.
    pub is_portable: bool,
    /// The function with its calls of array helpers written in place, if it has any. It then stands for the function.
    pub inlined: Option<Arc<Function>>,
    pub dialect: Dialect,
    /// A refused loop is a single statement in it.
    pub schedule: Schedule,
    /// The loops that stay sequential and keep the function on the CPU, each with its rule.
    pub refused: Vec<(Span, Rule)>,
    /// Why the schedule cannot run on a GPU.
    pub own_obstacle: Option<Obstacle>,
    /// The sums and products of floats that every tier regroups.
    pub folds: Vec<Fold>,
    /// The `f32` arrays that a loop only adds into, each with that loop. The CPU folds each element's sum by the tree.
    pub float_scatters: Vec<(Span, LocalId)>,
}

/// The first reason why a function has no GPU form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// A rule with the code TS8070, or [`Rule::NoGpuForm`].
    pub rule: Rule,
    pub reason: String,
    pub at: Span,
}

/// A float that a loop folds in the order of the tree, from one slot for each iteration.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    /// The loop's header.
    pub header: Span,
    /// A local, or a part of one with constant indexes.
    pub place: Expr,
    pub combine: Combine,
}

impl Kernel {
    /// Why the function stays on the CPU.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.dialect.obstacle.as_ref().filter(|_| self.is_portable).or(self.own_obstacle.as_ref())
    }

    /// A helper's loop may stand in several places, each with variables of its own.
    pub fn folds_in(&self, looped: &Loop) -> Vec<&Fold> {
        let is_used = |place: &Expr| {
            let is_place = |node: Node<'_>| matches!(node, Node::Expr(part) if part.is_same(place));
            looped.body.iter().any(|stmt| Node::Stmt(stmt).any(is_place))
        };
        let mut folds: Vec<&Fold> = Vec::new();
        for fold in self.folds.iter().filter(|fold| fold.header == looped.header && is_used(&fold.place)) {
            folds.extend(folds.iter().all(|seen| !seen.place.is_same(&fold.place)).then_some(fold));
        }
        folds
    }

    pub fn float_scatters_at(&self, header: Span) -> impl Iterator<Item = LocalId> {
        self.float_scatters.iter().filter(move |(at, _)| *at == header).map(|&(_, array)| array)
    }
}
