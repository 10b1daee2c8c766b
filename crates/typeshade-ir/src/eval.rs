//! The one scalar arithmetic, which constant folding and the interpreter share.
//!
//! Every `f32` step is rounded, integers wrap, and an `f64` is a real double. Nothing here fails: operands that an
//! operation does not take, as in a program with errors, give a meaningless value.

mod bits;
mod math;
#[cfg(test)]
mod tests;

pub use math::math;

use crate::value::{Value, Vector};
use crate::{BinaryOp, Literal, Scalar, Swizzle, Type, UnaryOp};

pub fn unary(op: UnaryOp, operand: &Value) -> Value {
    map(operand, |x| match (op, x) {
        (UnaryOp::Negate, Literal::I32(x)) => Literal::I32(x.wrapping_neg()),
        (UnaryOp::Negate, Literal::U32(x)) => Literal::U32(x.wrapping_neg()),
        (UnaryOp::Negate, Literal::F32(x)) => Literal::F32(-x),
        (UnaryOp::Negate, Literal::F64(x)) => Literal::F64(-x),
        (_, Literal::Bool(x)) => Literal::Bool(!x),
        (_, Literal::I32(x)) => Literal::I32(!x),
        (_, Literal::U32(x)) => Literal::U32(!x),
        (_, Literal::F32(_) | Literal::F64(_)) => x,
    })
}

/// `&&` and `||` take both operands here; short-circuiting is the caller's.
#[inline]
pub fn binary(op: BinaryOp, left: &Value, right: &Value) -> Value {
    match (left, right) {
        (Value::Scalar(left), Value::Scalar(right)) => Value::Scalar(scalar_binary(op, *left, *right)),
        (Value::Composite(_), _) | (_, Value::Composite(_)) => matrix_binary(op, left, right),
        _ => zip(left, right, |left, right| scalar_binary(op, left, right)),
    }
}

macro_rules! compare {
    ($op:expr, $a:expr, $b:expr) => {
        Literal::Bool(match $op {
            BinaryOp::Less => $a < $b,
            BinaryOp::LessEqual => $a <= $b,
            BinaryOp::Greater => $a > $b,
            BinaryOp::GreaterEqual => $a >= $b,
            BinaryOp::Equal => $a == $b,
            _ => $a != $b,
        })
    };
}

macro_rules! integer_binary {
    ($variant:ident, $op:expr, $a:expr, $b:expr) => {
        Literal::$variant(match $op {
            BinaryOp::Add => $a.wrapping_add($b),
            BinaryOp::Subtract => $a.wrapping_sub($b),
            BinaryOp::Multiply => $a.wrapping_mul($b),
            BinaryOp::Divide => $a.checked_div($b).unwrap_or($a),
            BinaryOp::Remainder => $a.checked_rem($b).unwrap_or(0),
            BinaryOp::BitAnd => $a & $b,
            BinaryOp::BitOr => $a | $b,
            BinaryOp::BitXor => $a ^ $b,
            BinaryOp::ShiftLeft => $a.wrapping_shl($b as u32),
            BinaryOp::ShiftRight => $a.wrapping_shr($b as u32),
            _ => return compare!($op, $a, $b),
        })
    };
}

macro_rules! float_binary {
    ($variant:ident, $op:expr, $a:expr, $b:expr) => {
        Literal::$variant(match $op {
            BinaryOp::Add => $a + $b,
            BinaryOp::Subtract => $a - $b,
            BinaryOp::Multiply => $a * $b,
            BinaryOp::Divide => $a / $b,
            BinaryOp::Remainder => $a % $b,
            _ => return compare!($op, $a, $b),
        })
    };
}

#[inline]
pub fn scalar_binary(op: BinaryOp, left: Literal, right: Literal) -> Literal {
    match (left, right) {
        (Literal::F32(a), Literal::F32(b)) => float_binary!(F32, op, a, b),
        (Literal::I32(a), Literal::I32(b)) => integer_binary!(I32, op, a, b),
        (Literal::U32(a), Literal::U32(b)) => integer_binary!(U32, op, a, b),
        // Only the two sides of a shift differ.
        (Literal::I32(a), Literal::U32(b)) => integer_binary!(I32, op, a, b.cast_signed()),
        (Literal::U32(a), Literal::I32(b)) => integer_binary!(U32, op, a, b.cast_unsigned()),
        (Literal::Bool(a), Literal::Bool(b)) => Literal::Bool(match op {
            BinaryOp::BitAnd | BinaryOp::And => a && b,
            BinaryOp::BitOr | BinaryOp::Or => a || b,
            BinaryOp::Equal => a == b,
            _ => a != b,
        }),
        _ => float_binary!(F64, op, left.as_f64(), right.as_f64()),
    }
}

fn matrix_binary(op: BinaryOp, left: &Value, right: &Value) -> Value {
    match (left, right) {
        (Value::Composite(_), Value::Composite(columns)) if op == BinaryOp::Multiply => {
            Value::composite(columns.iter().map(|column| binary(op, left, column)))
        }
        (Value::Composite(left), Value::Composite(right)) => {
            Value::composite(left.iter().zip(right.iter()).map(|(left, right)| binary(op, left, right)))
        }
        (Value::Composite(columns), Value::Vector(vector)) => (columns.iter().zip(vector.lanes()))
            .map(|(column, factor)| binary(op, column, &factor.into()))
            .reduce(|sum, term| binary(BinaryOp::Add, &sum, &term))
            .unwrap_or_default(),
        (Value::Vector(_), Value::Composite(columns)) => {
            Value::from_components(columns.iter().map(|column| math::dot(left, column)))
        }
        (Value::Composite(columns), _) => Value::composite(columns.iter().map(|column| binary(op, column, right))),
        _ => Value::composite(right.parts().iter().map(|column| binary(op, left, column))),
    }
}

/// The meaning of [`crate::ExprKind::Convert`].
pub fn convert(value: &Value, ty: &Type) -> Value {
    match *ty {
        Type::Scalar(scalar) | Type::Vector(scalar, _) => map(value, |x| convert_scalar(x, scalar)),
        Type::Matrix { scalar, columns, rows } => {
            Value::composite(value.parts().iter().take(columns.into()).map(|column| {
                Value::from_components(column.components().take(rows.into()).map(|x| convert_scalar(x, scalar)))
            }))
        }
        _ => Value::Void,
    }
}

pub fn convert_scalar(value: Literal, to: Scalar) -> Literal {
    match (value, to) {
        (Literal::I32(x), Scalar::U32) => Literal::U32(x.cast_unsigned()),
        (Literal::U32(x), Scalar::I32) => Literal::I32(x.cast_signed()),
        // The limits are the largest integers of each type that an `f32` holds.
        (Literal::F32(x), Scalar::I32) => Literal::I32((x as i32).min(2_147_483_520)),
        (Literal::F32(x), Scalar::U32) => Literal::U32((x as u32).min(4_294_967_040)),
        _ => Literal::of(to, value.as_f64()),
    }
}

/// The meaning of [`crate::ExprKind::Construct`]. `None` for a zero that is too large to hold.
pub fn construct(ty: &Type, parts: &[Value]) -> Option<Value> {
    Some(match (ty, parts) {
        (_, []) => return Value::zero(ty),
        (&Type::Vector(_, size), &[Value::Scalar(all)]) => Value::Vector(Vector::new((0..size).map(|_| all))),
        (Type::Scalar(_) | Type::Vector(..), _) => Value::from_components(parts.iter().flat_map(Value::components)),
        (&Type::Matrix { rows, .. }, [Value::Scalar(_), ..]) => Value::composite(
            parts.chunks(rows.into()).map(|column| Value::from_components(column.iter().flat_map(Value::components))),
        ),
        _ => Value::composite(parts.iter().cloned()),
    })
}

pub fn swizzle(vector: &Value, swizzle: Swizzle) -> Value {
    Value::from_components(swizzle.lanes().iter().map(|&lane| vector.component(lane.into())))
}

fn map(value: &Value, change: impl Fn(Literal) -> Literal) -> Value {
    match value {
        Value::Scalar(x) => Value::Scalar(change(*x)),
        _ => Value::from_components(value.components().map(change)),
    }
}

/// Component by component, with a scalar spread over a vector.
fn zip(left: &Value, right: &Value, combine: impl Fn(Literal, Literal) -> Literal) -> Value {
    let width = left.width().max(right.width());
    Value::from_components((0..width).map(|at| combine(left.component(at), right.component(at))))
}
