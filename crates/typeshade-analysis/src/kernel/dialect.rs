//! What the dialect's rules say of a kernel function. They accept a few forms of index, in top-level loops.

use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{Builtin, Expr, ExprKind, Function, LocalId, Loop, Stmt, StmtKind};

use super::Obstacle;
use crate::accumulation::Combine;
use crate::schedule::Range;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    /// One for each statement of the function's body.
    pub roles: Vec<Role>,
    /// The candidate loops, in order.
    pub loops: Vec<KernelLoop>,
    /// Why the function stays on the CPU. When this is `None`, every loop is [`Verdict::Proved`] and no role is
    /// [`Role::Other`].
    pub obstacle: Option<Obstacle>,
}

/// What a top-level statement is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Writes no array and holds no loop. It may be an `if` or a block that only assigns values.
    Value,
    /// A candidate loop, by its index in [`Dialect::loops`].
    Loop(usize),
    /// Writes array elements after the last loop. A write past the end is dropped.
    Store,
    /// The final `return`.
    Return,
    /// Breaks `kernel-shape`.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KernelLoop {
    /// Its position in the function's body.
    pub statement: usize,
    pub header: Span,
    /// Whether its start, its bound or a statement before it reads an element or a pushed length.
    pub has_device_range: bool,
    /// The `f32` arrays of a refused loop that it only adds into, at indexes of no accepted form, and never reads.
    /// Each element's sum is folded by the tree, from one value for each iteration.
    pub float_scatters: Vec<LocalId>,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Proved(Box<Proof>),
    /// The loop runs in program order.
    Refused(Refusal),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub rule: Rule,
    pub witness: Option<Witness>,
}

/// Two iterations that meet at one element whenever both run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Witness {
    pub array: LocalId,
    pub element: i64,
    /// Writes the element.
    pub writer: Iteration,
    /// Writes it too under `write-own-element`, and reads it under `read-own-element`.
    pub other: Iteration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Iteration {
    /// From 0, in program order.
    pub number: u32,
    /// The value of the loop's counter.
    pub counter: i64,
}

/// A loop whose iterations are independent.
#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    pub range: Range,
    /// The outer values that the body reads, in order of first use: no array, collection, texture or reduced variable.
    pub inputs: Vec<LocalId>,
    pub reductions: Vec<Reduction>,
    /// Each array parameter that the body reads, writes or measures, in order of first use.
    pub arrays: Vec<ArrayUse>,
    pub collections: Vec<CollectionUse>,
    pub textures: Vec<TextureUse>,
    /// Whether the body has a `continue` of this loop.
    pub has_continue: bool,
}

/// The variable is a scalar, a `bool` too, or a vector that is combined component by component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reduction {
    pub variable: LocalId,
    pub combine: Combine,
    /// The first write.
    pub at: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ArrayUse {
    pub array: LocalId,
    pub write: Option<Write>,
    /// Reads of elements. `a[i] += e` reads, unless it is a scatter.
    pub reads: Reads,
    /// Where the body first reads `.length`.
    pub length_read: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub form: WriteForm,
    /// The first write.
    pub at: Span,
    /// Whether a write is a reference argument of a call.
    pub is_by_call: bool,
}

/// The expressions are invariant: they read only what is declared before the loop, and have the type `i32` or `u32`.
#[derive(Clone, Debug, PartialEq)]
pub enum WriteForm {
    /// `stride * i + c` for each `c` of `offsets`, which ascend.
    Affine {
        stride: i64,
        offsets: Vec<i64>,
    },
    /// `stride * i + base`. Both are `i32`. A call in which `stride` is 0 must be refused.
    Strided {
        stride: Expr,
        base: Expr,
    },
    /// `i * width + x`, for `x` from 0 to below `width`.
    Rows {
        width: Expr,
    },
    /// Every write is a statement that [`combining`] takes apart.
    Scatter(Combine),
    Push,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reads {
    Never,
    /// Only at exactly `i`.
    AtCounter,
    Elsewhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollectionUse {
    pub collection: LocalId,
    /// The first `add` or `set`. A loop that has none reads the collection.
    pub add: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextureUse {
    pub texture: LocalId,
    /// The invariant `W` of the stores at `(i % W, i / W)`, with the first store.
    pub store: Option<(Expr, Span)>,
}

impl Dialect {
    /// The candidate loop that is statement number `statement` of the body.
    pub fn loop_at(&self, statement: usize) -> Option<&KernelLoop> {
        match self.roles.get(statement)? {
            Role::Loop(index) => self.loops.get(*index),
            _ => None,
        }
    }
}

impl KernelLoop {
    pub fn proof(&self) -> Option<&Proof> {
        match &self.verdict {
            Verdict::Proved(proof) => Some(proof),
            Verdict::Refused(_) => None,
        }
    }

    /// The loop itself, in the function that was proved.
    pub fn code<'a>(&self, function: &'a Function) -> &'a Loop {
        match &function.body[self.statement].kind {
            StmtKind::Loop(looped) => looped,
            _ => unreachable!("the facts belong to another function"),
        }
    }
}

impl Proof {
    pub fn array(&self, array: LocalId) -> Option<&ArrayUse> {
        self.arrays.iter().find(|used| used.array == array)
    }

    /// The arrays that the loop writes, in any form.
    pub fn writes(&self) -> impl Iterator<Item = (LocalId, &Write)> {
        self.arrays.iter().filter_map(|used| Some((used.array, used.write.as_ref()?)))
    }
}

impl WriteForm {
    /// Whether the one index is exactly `i`.
    pub fn is_at_counter(&self) -> bool {
        matches!(self, Self::Affine { stride: 1, offsets } if offsets[..] == [0])
    }
}

/// An assignment that combines `operand` into `target`.
#[derive(Clone, Copy, Debug)]
pub struct Combining<'a> {
    pub target: &'a Expr,
    pub combine: Combine,
    pub operand: &'a Expr,
}

/// Takes apart `t op= e`, `t = t op e`, `t = min(t, e)` and `t = max(t, e)`, with `t` on either side.
pub fn combining(stmt: &Stmt) -> Option<Combining<'_>> {
    let StmtKind::Assign { target, op, value } = &stmt.kind else { return None };
    // Matrices do not commute, and do not multiply a vector component by component.
    let is_matrix = |expr: &Expr| matches!(expr.ty, typeshade_ir::Type::Matrix { .. });
    let (combine, operand) = if let Some(op) = op {
        (Combine::of_operator(*op)?, value)
    } else {
        let (combine, left, right) = match &value.kind {
            ExprKind::Binary(op, left, right) => (Combine::of_operator(*op)?, &**left, &**right),
            ExprKind::Builtin(Builtin::Min, arguments) => (Combine::Min, arguments.first()?, arguments.get(1)?),
            ExprKind::Builtin(Builtin::Max, arguments) => (Combine::Max, arguments.first()?, arguments.get(1)?),
            _ => return None,
        };
        let is_target = |side: &Expr| target.is_same(side);
        (combine, if is_target(left) { right } else { Some(left).filter(|_| is_target(right))? })
    };
    (!is_matrix(target) && !is_matrix(operand)).then_some(Combining { target, combine, operand })
}
