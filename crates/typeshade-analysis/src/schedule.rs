//! A kernel function as a tree of steps. The planner, the editor and the tests of the proof read it.
//!
//! Running the steps in order gives what the function's text gives, but for the grouping of float sums and products.
//! The iterations of a [`Parallel`] step may run in any order.

mod mapping;
mod range;

pub use mapping::{Grid, Mapping, Neighbours, Plane, Rows, SharedLoad, SharedLoop, Tiles, WORKGROUP_MEMORY};
pub use range::{Level, Range, cells, count, counter_at, number};
use typeshade_diagnostics::Span;
use typeshade_ir::build::{Operand, generated};
use typeshade_ir::{BinaryOp, Block, Dimension, Expr, ExprKind, Function, LocalId, Node, Root, Stmt, Type};

use crate::accumulation::Combine;
use crate::effects::{Use, UseKind};
use crate::integers::{Position, Premise};

#[derive(Clone, Debug, PartialEq)]
pub struct Schedule {
    /// The kernel function with the locals that the steps add. Its body is not to be run.
    pub function: Function,
    pub steps: Vec<Step>,
    /// What is returned after the last step.
    pub result: Option<Expr>,
    pub preflight: Option<Preflight>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Runs on the host if it can, and else in one invocation. It does not jump out.
    Once(Stmt),
    /// The steps after it rely on this. The [`Preflight`] has tested it.
    Assume(Premise),
    /// Makes room for an array that carries values between steps.
    Scratch {
        array: LocalId,
        length: Expr,
    },
    Parallel(Box<Parallel>),
    Branch {
        condition: Expr,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    /// `while (condition) body`
    Repeat {
        header: Span,
        condition: Expr,
        body: Vec<Step>,
    },
}

/// Host code that tells, from the arguments alone, whether the steps are right for a call. It has no effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Preflight {
    pub body: Block,
    /// A `u32`: 0, or one more than the position in `reasons` of a premise that fails.
    pub failed: LocalId,
    pub reasons: Vec<String>,
    /// A `bool`: whether the steps are so many and so small that the CPU is faster.
    pub is_slow: LocalId,
    /// An `f64`: the size of the largest buffer that the steps make.
    pub scratch_bytes: LocalId,
}

/// A perfect nest of loops whose iterations are independent. No range reads a counter.
#[derive(Clone, Debug, PartialEq)]
pub struct Parallel {
    /// The outermost first.
    pub levels: Vec<Level>,
    /// The outermost loop as it is written.
    pub extent: Span,
    /// A `continue` ends the iteration.
    pub body: Block,
    /// An `f64`: how many iterations are free to run side by side, where that is not the product of the levels.
    pub width: Option<Expr>,
    /// Each iteration starts them at the identity, and the results are folded into the variable.
    pub reducers: Vec<Reducer>,
    /// Each iteration finds in them what the earlier ones have left.
    pub scans: Vec<Reducer>,
    /// The arrays that it pushes to and the collections that it adds to, in the order of the iterations.
    pub appends: Vec<LocalId>,
    pub scatters: Vec<Scatter>,
    /// The part of the body that runs first, with no effect, to learn what each iteration scans, appends or scatters.
    pub trial: Block,
    /// The arrays whose elements it reads or writes.
    pub arrays: Vec<ArrayAccess>,
    /// A `bool` that only the device knows. When it holds, the iterations must run in order.
    pub in_order: Option<Expr>,
    /// Whether it finds the first iteration that leaves the loop.
    pub is_search: bool,
    /// Only a step that stores and does nothing else has one.
    pub mapping: Option<Mapping>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayAccess {
    pub array: LocalId,
    pub reads: bool,
    /// Where it is written, and the first write.
    pub write: Option<(Position, Span)>,
    /// Whether every access is at the counter of the one loop.
    pub is_at_counter: bool,
}

/// A variable, with how the values of two runs of iterations are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reducer {
    pub variable: LocalId,
    pub how: Reduce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduce {
    By(Combine),
    /// Adds two `u32`s, and stops at the greatest.
    Count,
    /// Keeps one of two structs. The field [`ORDER`] is 0 for none, and else grows with the iteration.
    ///
    /// With a comparison, the one whose [`KEY`] beats the other's by it wins, and `>=` or `<=` gives a tie to the later
    /// iteration. With none, the later iteration wins.
    Pick(Option<BinaryOp>),
}

pub const ORDER: u32 = 0;
pub const KEY: u32 = 1;

/// Writes to one part of an array's elements, at indexes that may repeat.
#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    pub array: LocalId,
    /// One of the places that are written. The others differ only in the index of the element.
    pub place: Expr,
    /// `None` when the last write wins.
    pub combine: Option<Combine>,
}

impl Reduce {
    pub fn identity(self, ty: &Type) -> Expr {
        match self {
            Self::By(combine) => combine.identity_of(ty),
            Self::Count | Self::Pick(_) => Expr::zero(ty.clone(), Span::default()),
        }
    }

    /// The operands are evaluated several times.
    pub fn apply(self, left: Expr, right: Expr) -> Expr {
        let comparison = match self {
            Self::By(combine) => return combine.apply(left, right),
            Self::Count => return (&left).plus(right.at_most(u32::MAX.minus(&left))),
            Self::Pick(comparison) => comparison,
        };
        let [left_order, right_order] = [&left, &right].map(|side| side.clone().field(ORDER));
        let Some(comparison) = comparison else { return right_order.above(left_order).choose(right, left) };
        let [left_key, right_key] = [&left, &right].map(|side| side.clone().field(KEY));
        let (beats, wins_tie) = match comparison {
            BinaryOp::LessEqual => (BinaryOp::Less, BinaryOp::Greater),
            BinaryOp::GreaterEqual => (BinaryOp::Greater, BinaryOp::Greater),
            strict => (strict, BinaryOp::Less),
        };
        // These operators evaluate both sides, which spares a GPU its branches.
        let by_tie = (&right_key).equals(&left_key).op(BinaryOp::BitAnd, (&right_order).op(wins_tie, &left_order));
        let is_better =
            left_order.equals(0).op(BinaryOp::BitOr, right_key.op(beats, left_key)).op(BinaryOp::BitOr, by_tie);
        right_order.above(0).op(BinaryOp::BitAnd, is_better).choose(right, left)
    }

    pub fn rounds(self, ty: &Type) -> bool {
        matches!(self, Self::By(combine) if combine.rounds(ty))
    }
}

impl Scatter {
    /// Whether the array's own elements can be atomics. Any other scatter goes by way of a buffer of its own.
    pub fn is_direct(&self) -> bool {
        let is_element = self.place.whole().is_some_and(|whole| whole.ty.is_runtime_array());
        self.combine.is_some() && is_element && matches!(self.place.ty, Type::I32 | Type::U32)
    }

    /// The words of that buffer for each component of the place. A sum of floats is kept in fixed point.
    pub fn words(&self) -> u32 {
        if self.combine.is_some_and(|combine| combine.rounds(&self.place.ty)) { 4 } else { 1 }
    }

    /// The components that each have their words.
    pub fn components(&self) -> u32 {
        match self.place.ty {
            Type::Vector(_, size) if self.combine.is_some() => size.into(),
            _ => 1,
        }
    }

    /// The same part of the element at `index`.
    pub fn at(&self, index: Expr) -> Expr {
        let mut place = self.place.clone();
        place.rewrite(&mut |part| match &mut part.kind {
            ExprKind::Index(whole, old) if whole.kind == ExprKind::Local(self.array) => (**old).clone_from(&index),
            _ => {}
        });
        place
    }

    /// The index of the element, if `place` is this part of one.
    pub fn index_of<'p>(&self, place: &'p Expr) -> Option<&'p Expr> {
        let index = element_of(place).filter(|_| place.root() == Some(Root::Local(self.array)))?.1;
        self.at(index.clone()).is_same(place).then_some(index)
    }
}

/// The element of an unsized array that `place` lies in, and its index.
pub fn element_of(place: &Expr) -> Option<(&Expr, &Expr)> {
    std::iter::successors(Some(place), |part| part.whole()).find_map(|part| match &part.kind {
        ExprKind::Index(array, index) if array.ty.is_runtime_array() => Some((part, &**index)),
        _ => None,
    })
}

/// Whether a use of an array or a texture needs only what the host knows of it: its length, or its width and height.
pub fn host_can_answer(used: &Use<'_>, ty: &Type) -> bool {
    used.kind == UseKind::Measure
        && match ty {
            Type::Texture(it) => {
                used.callee.is_none() && it.dimension == Dimension::D2 && !it.is_array && !it.is_multisampled
            }
            _ => ty.is_runtime_array(),
        }
}

impl Parallel {
    pub fn header(&self) -> Span {
        self.levels[0].header
    }

    /// The starts and the bounds.
    pub fn range_nodes(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        self.levels.iter().flat_map(|level| level.range.nodes())
    }

    /// Whether it needs nothing but one dispatch.
    pub fn is_plain(&self) -> bool {
        let keeps_order = !self.scans.is_empty() || !self.appends.is_empty();
        self.reducers.is_empty() && !keeps_order && self.scatters.iter().all(Scatter::is_direct)
    }

    /// The arrays in which each iteration has elements of its own.
    pub fn stores(&self) -> impl Iterator<Item = &ArrayAccess> {
        let is_scattered = |array: LocalId| self.scatters.iter().any(|scatter| scatter.array == array);
        self.arrays.iter().filter(move |access| access.write.is_some() && !is_scattered(access.array))
    }

    /// What it does, such as "map" or "map + reduction".
    pub fn description(&self, function: &Function) -> String {
        let is_texture = |array: LocalId| matches!(function[array].ty, Type::Texture(_));
        let is_array = |array: &LocalId| function[*array].ty.is_runtime_array();
        let parts = [
            ("map", self.stores().any(|access| !is_texture(access.array))),
            ("texture store", self.stores().any(|access| is_texture(access.array))),
            ("scatter", !self.scatters.is_empty()),
            ("push", self.appends.iter().any(is_array)),
            ("collect", !self.appends.iter().all(is_array)),
            ("scan", !self.scans.is_empty()),
            (if self.is_search { "search" } else { "reduction" }, !self.reducers.is_empty()),
        ];
        let names: Vec<&str> = parts.into_iter().filter_map(|(name, applies)| applies.then_some(name)).collect();
        if names.is_empty() { "no effect".to_owned() } else { names.join(" + ") }
    }
}

impl Step {
    /// Visits this step and those inside it, in order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Branch { then, otherwise, .. } => then.iter().chain(otherwise).for_each(|step| step.walk(visit)),
            Self::Repeat { body, .. } => body.iter().for_each(|step| step.walk(visit)),
            _ => {}
        }
    }

    pub fn each_parallel(&mut self, change: &mut impl FnMut(&mut Parallel)) {
        match self {
            Self::Parallel(parallel) => change(parallel),
            Self::Branch { then, otherwise, .. } => {
                then.iter_mut().chain(otherwise).for_each(|it| it.each_parallel(change))
            }
            Self::Repeat { body, .. } => body.iter_mut().for_each(|step| step.each_parallel(change)),
            _ => {}
        }
    }

    /// How many steps [`Self::walk`] visits.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }

    /// The code of this step, without that of the steps inside it.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        match self {
            Self::Once(stmt) => vec![Node::Stmt(stmt)],
            Self::Assume(_) => Vec::new(),
            Self::Scratch { length, .. } => vec![Node::Expr(length)],
            Self::Branch { condition, .. } | Self::Repeat { condition, .. } => vec![Node::Expr(condition)],
            Self::Parallel(it) => {
                let values = it.width.iter().chain(&it.in_order).map(Node::Expr);
                it.range_nodes().chain(values).chain(it.body.iter().map(Node::Stmt)).collect()
            }
        }
    }
}

impl Schedule {
    /// Every step, at any depth, in order.
    pub fn all_steps(&self) -> Vec<&Step> {
        let mut all = Vec::new();
        self.steps.iter().for_each(|step| step.walk(&mut |step| all.push(step)));
        all
    }

    pub fn parallels(&self) -> impl Iterator<Item = &Parallel> {
        self.all_steps().into_iter().filter_map(|step| if let Step::Parallel(it) = step { Some(&**it) } else { None })
    }

    pub fn read(&self, local: LocalId) -> Expr {
        generated(ExprKind::Local(local), self.function[local].ty.clone())
    }
}
