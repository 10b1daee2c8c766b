//! The one thing that the proof leaves to the call: two iterations meet if their stride is 0, or carries an index
//! once around the 32 bits.

use typeshade_analysis::kernel::{Proof, WriteForm};
use typeshade_analysis::schedule::Range;
use typeshade_ir::build::{Operand, builtin};
use typeshade_ir::{BinaryOp, Builtin, Expr, LocalId, Type};

/// The distance between the elements that two consecutive values of the counter write.
#[derive(Clone, Copy)]
pub enum Stride<'a> {
    Fixed(u32),
    /// An `i32`.
    Signed(&'a Expr),
    /// The width of a row. With one below 1, nothing is written.
    Width(&'a Expr),
}

impl<'a> Stride<'a> {
    pub const fn expr(self) -> Option<&'a Expr> {
        match self {
            Self::Fixed(_) => None,
            Self::Signed(expr) | Self::Width(expr) => Some(expr),
        }
    }
}

/// The arrays in which two iterations could meet, each with its stride.
pub fn strides(proof: &Proof) -> impl Iterator<Item = (LocalId, Stride<'_>)> {
    proof.writes().filter_map(|(array, write)| match &write.form {
        WriteForm::Affine { stride: -1 | 1, .. } | WriteForm::Scatter(_) | WriteForm::Push => None,
        WriteForm::Affine { stride, .. } => Some((array, Stride::Fixed(stride.unsigned_abs() as u32))),
        WriteForm::Strided { stride, .. } => Some((array, Stride::Signed(stride))),
        WriteForm::Rows { width } => Some((array, Stride::Width(width))),
    })
}

/// Whether two of `count` iterations may write one element.
pub fn collides(stride: Stride, range: &Range, count: &Expr) -> Expr {
    let room = u32::MAX / range.step.unsigned_abs() as u32;
    let most = match stride {
        Stride::Fixed(stride) => (room / stride).expr(),
        Stride::Width(width) => room.over(width.at_least(1.expr().convert(width.ty.clone())).to_u32()),
        Stride::Signed(stride) => {
            let distance = builtin(Builtin::Abs, Type::I32, [stride.clone()]).to_u32();
            (&distance).op(BinaryOp::Equal, 0).choose(1, room.over(distance.at_least(1)))
        }
    };
    count.above(most.at_least(1))
}
