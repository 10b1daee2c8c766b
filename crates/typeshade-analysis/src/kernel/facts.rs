//! What the proof knows about a kernel function. Plans and the interpreter read these facts beside the function.

use typeshade_diagnostics::{Rule, Span};
use typeshade_ir::{BinaryOp, Builtin, Expr, ExprKind, Function, Literal, LocalId, Loop, Scalar, Stmt, StmtKind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kernel {
    /// One for each statement of the function's body.
    pub roles: Vec<Role>,
    /// The candidate loops, in order.
    pub loops: Vec<KernelLoop>,
    /// The arrays, collections and textures that the body writes, pushes or adds to, in parameter order.
    pub written: Vec<LocalId>,
    /// The arrays that the body pushes to. They start empty.
    pub pushed: Vec<LocalId>,
    /// Why the function stays on the CPU. When this is `None`, every loop is [`Verdict::Proved`] and no role is
    /// [`Role::Other`].
    pub obstacle: Option<Obstacle>,
}

/// What a top-level statement is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Writes no array and holds no loop. It may be an `if` or a block that only assigns values.
    Value,
    /// A candidate loop, by its index in [`Kernel::loops`].
    Loop(usize),
    /// Writes array elements after the last loop. A write past the end is dropped.
    Store,
    /// The final `return`.
    Return,
    /// Breaks `kernel-shape`.
    Other,
}

/// The first reason why a function has no GPU form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// A rule with the code TS8070, or [`Rule::NoGpuForm`].
    pub rule: Rule,
    pub reason: String,
    pub at: Span,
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

/// Iteration `k` has the counter `start + k * step`, and runs while `counter comparison bound`.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub counter: LocalId,
    pub start: Expr,
    /// `<` or `<=` with a positive step, `>` or `>=` with a negative one; or `!=` with a step of 1 or -1.
    pub comparison: BinaryOp,
    pub bound: Expr,
    /// Never 0.
    pub step: i64,
}

/// How a reduction or a scatter combines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Combine {
    Add,
    Multiply,
    And,
    Or,
    Xor,
    Min,
    Max,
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

impl Kernel {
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

    /// What the loop became, such as "map", "map + reduction" or "sequential".
    pub fn description(&self) -> String {
        let Some(proof) = self.proof() else { return "sequential".to_owned() };
        let writes = |test: fn(&WriteForm) -> bool| proof.writes().any(|(_, write)| test(&write.form));
        let parts = [
            ("map", writes(|form| matches!(form, WriteForm::Affine { .. } | WriteForm::Strided { .. }))),
            ("map by rows", writes(|form| matches!(form, WriteForm::Rows { .. }))),
            ("texture store", proof.textures.iter().any(|texture| texture.store.is_some())),
            ("scatter", writes(|form| matches!(form, WriteForm::Scatter(_)))),
            ("push", writes(|form| matches!(form, WriteForm::Push))),
            ("collect", proof.collections.iter().any(|collection| collection.add.is_some())),
            ("reduction", !proof.reductions.is_empty()),
        ];
        let names: Vec<&str> = parts.into_iter().filter_map(|(name, applies)| applies.then_some(name)).collect();
        if names.is_empty() { "no effect".to_owned() } else { names.join(" + ") }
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

impl Combine {
    pub const fn of_operator(op: BinaryOp) -> Option<Self> {
        match op {
            BinaryOp::Add => Some(Self::Add),
            BinaryOp::Multiply => Some(Self::Multiply),
            BinaryOp::BitAnd => Some(Self::And),
            BinaryOp::BitOr => Some(Self::Or),
            BinaryOp::BitXor => Some(Self::Xor),
            _ => None,
        }
    }

    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Multiply => "*",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    /// The value that a slot of the tree starts at. For `min` and `max` of floats it is a NaN: both give the other
    /// operand beside one, whereas an infinity would show when the starting value is a NaN too.
    pub fn identity(self, scalar: Scalar) -> Literal {
        // An integer saturates at its own limits.
        let largest = f64::from(f32::MAX);
        match (self, scalar) {
            (Self::Min | Self::Max, Scalar::F32 | Scalar::F64) => Literal::of(scalar, f64::NAN),
            (Self::Add | Self::Or | Self::Xor, _) => Literal::of(scalar, 0.0),
            (Self::Multiply, _) => Literal::of(scalar, 1.0),
            (Self::And, Scalar::I32) => Literal::I32(-1),
            (Self::And | Self::Min, _) => Literal::of(scalar, largest),
            (Self::Max, _) => Literal::of(scalar, -largest),
        }
    }

    /// The expression `left op right`.
    pub fn apply(self, left: Expr, right: Expr) -> Expr {
        let op = match self {
            Self::Add => BinaryOp::Add,
            Self::Multiply => BinaryOp::Multiply,
            Self::And => BinaryOp::BitAnd,
            Self::Or => BinaryOp::BitOr,
            Self::Xor => BinaryOp::BitXor,
            Self::Min | Self::Max => {
                let builtin = if self == Self::Min { Builtin::Min } else { Builtin::Max };
                let (ty, origin) = (left.ty.clone(), left.origin);
                return Expr::new(ExprKind::Builtin(builtin, vec![left, right]), ty, origin);
            }
        };
        left.binary(op, right)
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
        let is_target = |side: &Expr| super::is_same(target, side);
        (combine, if is_target(left) { right } else { Some(left).filter(|_| is_target(right))? })
    };
    (!is_matrix(target) && !is_matrix(operand)).then_some(Combining { target, combine, operand })
}
