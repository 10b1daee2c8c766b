//! The built-in functions that depend on their arguments alone.

use std::ops::{Add, Div, Mul, Sub};

use super::{binary, bits, map, scalar_binary, unary, zip};
use crate::value::Value;
use crate::{BinaryOp, Builtin, Literal, Scalar, UnaryOp};

/// Calls a built-in. `None` unless it is of class `Math`, and one that the core IR holds.
pub fn math(builtin: Builtin, args: &[Value]) -> Option<Value> {
    if let ([x], Some(function)) = (args, real_function(builtin)) {
        return Some(map(x, |x| Literal::of(x.scalar(), function(x.as_f64()))));
    }
    Some(match (builtin, args) {
        (Builtin::Abs, [x]) => map(x, abs),
        (Builtin::Min, [a, b]) => zip(a, b, min),
        (Builtin::Max, [a, b]) => zip(a, b, max),
        (Builtin::Clamp, [x, low, high]) => zip(&zip(x, low, max), high, min),
        (Builtin::Saturate, [x]) => map(x, |x| Number(x).saturate().0),
        (Builtin::Mod, [x, y]) => zip(x, y, |x, y| {
            let (x, y) = (Number(x), Number(y));
            (x - y * (x / y).apply(f64::floor)).0
        }),
        (Builtin::Mix, [a, b, t]) => zip3(a, b, t, |a, b, t| {
            let t = a.like(t.0.as_f64());
            a * (a.like(1.0) - t) + b * t
        }),
        (Builtin::Step, [edge, x]) => real_zip(edge, x, |edge, x| f64::from(edge <= x)),
        (Builtin::Smoothstep, [low, high, x]) => zip3(low, high, x, |low, high, x| {
            let t = ((x - low) / (high - low)).saturate();
            t * t * (t.like(3.0) - t.like(2.0) * t)
        }),
        (Builtin::Fma, [a, b, c]) => zip3(a, b, c, |a, b, c| a * b + c),
        (Builtin::Pow, [base, exponent]) => real_zip(base, exponent, f64::powf),
        // Past these exponents every `f32` has overflowed or vanished.
        (Builtin::Ldexp, [x, exponent]) => real_zip(x, exponent, |x, power| x * power.clamp(-500.0, 500.0).exp2()),
        (Builtin::Atan2, [y, x]) => real_zip(y, x, f64::atan2),
        (Builtin::Hypot, _) => {
            Literal::of(Scalar::F32, args.iter().map(|x| x.component(0).as_f64()).fold(0.0, f64::hypot)).into()
        }
        (Builtin::IsNan, [x]) => map(x, |x| Literal::Bool(x.as_f64().is_nan())),
        (Builtin::IsFinite, [x]) => map(x, |x| Literal::Bool(x.as_f64().is_finite())),
        (Builtin::Length, [v]) => length(v).into(),
        (Builtin::Distance, [a, b]) => length(&binary(BinaryOp::Subtract, a, b)).into(),
        (Builtin::Dot, [a, b]) => dot(a, b).into(),
        (Builtin::Cross, [a, b]) => Value::from_components([(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
            (Number(a.component(i)) * Number(b.component(j)) - Number(a.component(j)) * Number(b.component(i))).0
        })),
        (Builtin::Normalize, [v]) => binary(BinaryOp::Divide, v, &length(v).into()),
        (Builtin::Reflect, [incident, normal]) => {
            let cosine = Number(dot(normal, incident));
            zip(incident, normal, |i, n| (Number(i) - cosine.like(2.0) * cosine * Number(n)).0)
        }
        (Builtin::Refract, [incident, normal, eta]) => refract(incident, normal, Number(eta.component(0))),
        (Builtin::FaceForward, [normal, incident, reference]) => {
            if dot(incident, reference).as_f64() < 0.0 {
                normal.clone()
            } else {
                unary(UnaryOp::Negate, normal)
            }
        }
        (Builtin::Transpose, [matrix]) => {
            let columns = matrix.parts();
            let row = |row| Value::from_components(columns.iter().map(|column| column.component(row)));
            Value::composite((0..columns.first()?.width()).map(row))
        }
        (Builtin::Determinant, [matrix]) => determinant(matrix.parts(), 0)?.0.into(),
        (Builtin::Select, [no, yes, condition]) => {
            zip3(no, yes, condition, |no, yes, condition| if condition.0 == Literal::Bool(true) { yes } else { no })
        }
        (Builtin::Any, [flags]) => flags.components().any(|flag| flag == Literal::Bool(true)).into(),
        (Builtin::All, [flags]) => flags.components().all(|flag| flag == Literal::Bool(true)).into(),
        _ => return bits::call(builtin, args),
    })
}

/// The functions of one number that are computed in doubles and rounded once.
fn real_function(builtin: Builtin) -> Option<fn(f64) -> f64> {
    Some(match builtin {
        Builtin::Sign => |x| if x == 0.0 { x } else { x.signum() },
        Builtin::Floor => f64::floor,
        Builtin::Ceil => f64::ceil,
        Builtin::Trunc => f64::trunc,
        Builtin::Round => f64::round_ties_even,
        Builtin::Fract => |x| x - x.floor(),
        Builtin::Sqrt => f64::sqrt,
        Builtin::InverseSqrt => |x| x.sqrt().recip(),
        Builtin::Exp => f64::exp,
        Builtin::Exp2 => f64::exp2,
        Builtin::Log => f64::ln,
        Builtin::Log2 => f64::log2,
        Builtin::Log1p => f64::ln_1p,
        Builtin::Expm1 => f64::exp_m1,
        Builtin::Cbrt => f64::cbrt,
        Builtin::Sin => f64::sin,
        Builtin::Cos => f64::cos,
        Builtin::Tan => f64::tan,
        Builtin::Asin => f64::asin,
        Builtin::Acos => f64::acos,
        Builtin::Atan => f64::atan,
        Builtin::Sinh => f64::sinh,
        Builtin::Asinh => f64::asinh,
        Builtin::Cosh => f64::cosh,
        Builtin::Acosh => f64::acosh,
        Builtin::Tanh => f64::tanh,
        Builtin::Atanh => f64::atanh,
        Builtin::Degrees => f64::to_degrees,
        Builtin::Radians => f64::to_radians,
        Builtin::QuantizeToF16 => |x| half::f16::from_f32(x as f32).to_f64(),
        _ => return None,
    })
}

fn abs(x: Literal) -> Literal {
    match x {
        Literal::I32(x) => Literal::I32(x.wrapping_abs()),
        _ => Number(x).apply(f64::abs).0,
    }
}

/// Beside a NaN it gives the other operand, as WGSL does.
fn min(a: Literal, b: Literal) -> Literal {
    if b.as_f64() < a.as_f64() || a.as_f64().is_nan() { b } else { a }
}

fn max(a: Literal, b: Literal) -> Literal {
    if a.as_f64() < b.as_f64() || a.as_f64().is_nan() { b } else { a }
}

pub(super) fn dot(a: &Value, b: &Value) -> Literal {
    let products = a.components().zip(b.components()).map(|(a, b)| Number(a) * Number(b));
    products.reduce(Add::add).map_or(Literal::of(Scalar::F32, 0.0), |sum| sum.0)
}

fn length(v: &Value) -> Literal {
    match v {
        Value::Scalar(x) => abs(*x),
        _ => Number(dot(v, v)).apply(f64::sqrt).0,
    }
}

fn refract(incident: &Value, normal: &Value, eta: Number) -> Value {
    let (one, cosine) = (eta.like(1.0), Number(dot(normal, incident)));
    let discriminant = one - eta * eta * (one - cosine * cosine);
    if discriminant.0.as_f64() < 0.0 {
        return map(incident, |_| eta.like(0.0).0);
    }
    let bend = eta * cosine + discriminant.apply(f64::sqrt);
    zip(incident, normal, |i, n| (eta * Number(i) - bend * Number(n)).0)
}

/// Expands along the first of `columns`, over the rows whose bit is not set in `used_rows`.
fn determinant(columns: &[Value], used_rows: u8) -> Option<Number> {
    let (first, rest) = columns.split_first()?;
    let terms = (0..first.width()).filter(|row| used_rows & (1 << row) == 0).map(|row| {
        let entry = Number(first.component(row));
        determinant(rest, used_rows | (1 << row)).map_or(entry, |minor| entry * minor)
    });
    let signed_sum = |(_, sum), (at, term)| (at, if at % 2 == 0 { sum + term } else { sum - term });
    terms.enumerate().reduce(signed_sum).map(|(_, sum)| sum)
}

fn real_zip(a: &Value, b: &Value, function: impl Fn(f64, f64) -> f64) -> Value {
    zip(a, b, |a, b| Literal::of(a.scalar(), function(a.as_f64(), b.as_f64())))
}

fn zip3(a: &Value, b: &Value, c: &Value, combine: impl Fn(Number, Number, Number) -> Number) -> Value {
    Value::from_components(
        (0..a.width()).map(|at| combine(Number(a.component(at)), Number(b.component(at)), Number(c.component(at))).0),
    )
}

/// Lets a formula be written with Rust's operators, each of which rounds or wraps as the dialect's does.
#[derive(Clone, Copy)]
struct Number(Literal);

impl Number {
    /// `value`, in the type of this number.
    fn like(self, value: f64) -> Self {
        Self(Literal::of(self.0.scalar(), value))
    }

    fn apply(self, function: fn(f64) -> f64) -> Self {
        self.like(function(self.0.as_f64()))
    }

    fn saturate(self) -> Self {
        Self(min(max(self.0, self.like(0.0).0), self.like(1.0).0))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident),*) => {$(
        impl $operator for Number {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                Self(scalar_binary(BinaryOp::$op, self.0, right.0))
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
