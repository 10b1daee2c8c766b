//! Scalar arithmetic with the answers of `typeshade_ir::eval`: every `f32` step is rounded, and integers wrap.
//! Each function here writes each operand once, in order.

use std::f64::consts::PI;
use std::ops::{Add, Div, Mul, Sub};

use typeshade_ir::{BinaryOp, Builtin, Literal, Scalar, UnaryOp};

use super::text::Js;

/// The code of one scalar.
#[derive(Clone, Debug)]
pub struct Number {
    pub js: Js,
    pub scalar: Scalar,
}

impl Number {
    pub fn literal(literal: Literal) -> Self {
        let js = match literal {
            Literal::Bool(value) => Js::word(value),
            Literal::F32(value) => {
                // `f32(0.1)` reads better than 0.10000000149011612.
                let short = value.to_string().parse::<f64>().ok();
                match short.filter(|&short| short != f64::from(value) && short as f32 == value) {
                    Some(short) => Js::call("f32", [Js::number(short)]),
                    None => Js::number(value.into()),
                }
            }
            _ => Js::number(literal.as_f64()),
        };
        Self { js, scalar: literal.scalar() }
    }

    /// `value`, in the type of this number.
    pub fn like(&self, value: f64) -> Self {
        Self::literal(Literal::of(self.scalar, value))
    }

    /// A result of this type that needs no rounding.
    fn exact(&self, js: Js) -> Self {
        Self { js, scalar: self.scalar }
    }

    fn fitted(&self, js: Js) -> Self {
        fit(self.scalar, js)
    }

    pub fn unary(&self, op: UnaryOp) -> Self {
        match op {
            _ if self.scalar == Scalar::Bool => self.exact(self.js.prefixed("!")),
            UnaryOp::Negate if self.scalar.is_float() => self.exact(self.js.prefixed("-")),
            UnaryOp::Negate => self.fitted(self.js.prefixed("-")),
            UnaryOp::Not | UnaryOp::Complement => self.bits(self.js.prefixed("~")),
        }
    }

    /// The result of a bit operator, which is an `i32` already.
    fn bits(&self, js: Js) -> Self {
        if self.scalar == Scalar::I32 { self.exact(js) } else { self.fitted(js) }
    }

    pub fn binary(&self, op: BinaryOp, right: &Self) -> Self {
        let infix = |operator: &str| self.js.infix(operator, &right.js);
        let call = |callee: &str| Js::call(callee, [&self.js, &right.js]);
        let flag = |js: Js| Self { js, scalar: Scalar::Bool };
        match (op, self.scalar) {
            (BinaryOp::Equal, _) => flag(infix("===")),
            (BinaryOp::NotEqual, _) | (BinaryOp::BitXor, Scalar::Bool) => flag(infix("!==")),
            (BinaryOp::BitAnd | BinaryOp::BitOr, Scalar::Bool) => flag(infix(op.symbol()).prefixed("!!")),
            _ if op.is_comparison() || self.scalar == Scalar::Bool => flag(infix(op.symbol())),
            (BinaryOp::Multiply, Scalar::I32 | Scalar::U32) => self.bits(call("Math.imul")),
            (BinaryOp::Divide, Scalar::I32 | Scalar::U32) if !is_nonzero(right) => self.fitted(call("$.divide")),
            (BinaryOp::ShiftRight, Scalar::U32) => self.exact(infix(">>>")),
            (BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor | BinaryOp::ShiftLeft | BinaryOp::ShiftRight, _) => {
                self.bits(infix(op.symbol()))
            }
            // An integer's remainder by 0 is NaN here, which wraps to 0.
            _ => self.fitted(infix(op.symbol())),
        }
    }

    pub fn convert(&self, to: Scalar) -> Self {
        let (call, as_is) = (|callee: &str| Js::call(callee, [&self.js]), |js| Self { js, scalar: to });
        match (self.scalar, to) {
            (from, _) if from == to => self.clone(),
            (_, Scalar::Bool) => self.binary(BinaryOp::NotEqual, &self.like(0.0)),
            (Scalar::Bool, _) => as_is(call("Number")),
            (_, Scalar::F64) => as_is(self.js.clone()),
            (Scalar::F32, Scalar::I32) => as_is(call("$.toI32")),
            (Scalar::F32, Scalar::U32) => as_is(call("$.toU32")),
            (Scalar::F64, Scalar::I32 | Scalar::U32) => {
                let [low, high] = [f64::MIN, f64::MAX].map(|limit| Js::number(Literal::of(to, limit).as_f64()));
                fit(to, Js::call("Math.min", [Js::call("Math.max", [self.js.clone(), low]), high]))
            }
            _ => fit(to, self.js.clone()),
        }
    }

    pub fn sqrt(&self) -> Self {
        self.fitted(Js::call("Math.sqrt", [&self.js]))
    }

    pub fn floor(&self) -> Self {
        self.exact(Js::call("Math.floor", [&self.js]))
    }

    pub fn abs(&self) -> Self {
        let js = Js::call("Math.abs", [&self.js]);
        if self.scalar == Scalar::I32 { self.fitted(js) } else { self.exact(js) }
    }

    pub fn min(&self, other: &Self) -> Self {
        self.exact(Js::call(format!("{}.min", self.extremes()), [&self.js, &other.js]))
    }

    /// JavaScript's own are faster, but give a NaN where one operand is.
    fn extremes(&self) -> &'static str {
        if self.scalar.is_float() { "$" } else { "Math" }
    }

    pub fn max(&self, other: &Self) -> Self {
        self.exact(Js::call(format!("{}.max", self.extremes()), [&self.js, &other.js]))
    }

    pub fn saturate(&self) -> Self {
        self.max(&self.like(0.0)).min(&self.like(1.0))
    }
}

fn is_nonzero(divisor: &Number) -> bool {
    divisor.js.to_string().parse::<i64>().is_ok_and(|value| value != 0)
}

/// Rounds or wraps a double.
fn fit(scalar: Scalar, js: Js) -> Number {
    let js = match scalar {
        Scalar::F32 => Js::call("f32", [js]),
        Scalar::I32 => js.infix("|", &Js::word(0)),
        Scalar::U32 => js.infix(">>>", &Js::word(0)),
        Scalar::F64 | Scalar::Bool => js,
    };
    Number { js, scalar }
}

/// The built-ins that work component by component and need no operand twice.
pub fn builtin(builtin: Builtin, args: &[Number]) -> Option<Number> {
    use Builtin as B;
    let x = args.first()?;
    let of = |library: &str| Js::call(format!("{library}.{}", builtin.name()), args.iter().map(|arg| &arg.js));
    Some(match (builtin, args) {
        (B::Sign | B::Floor | B::Ceil | B::Trunc, _) => x.exact(of("Math")),
        (B::Sqrt | B::Exp | B::Log | B::Log2 | B::Sin | B::Cos | B::Tan | B::Asin | B::Acos | B::Atan, _)
        | (B::Atan2 | B::Sinh | B::Cosh | B::Tanh | B::Asinh | B::Acosh | B::Atanh, _) => x.fitted(of("Math")),
        (B::Log1p | B::Expm1 | B::Cbrt | B::Hypot, _) => x.fitted(of("Math")),
        (B::IsNan | B::IsFinite, _) => Number { js: of("Number"), scalar: Scalar::Bool },
        (B::Min | B::Max, _) => x.exact(of(x.extremes())),
        (B::Round | B::QuantizeToF16 | B::CountOneBits | B::CountTrailingZeros, _) => x.exact(of("$")),
        (B::Fract | B::Pow | B::Ldexp, _) => x.fitted(of("$")),
        (B::ReverseBits | B::FirstLeadingBit | B::FirstTrailingBit | B::InsertBits, _) => x.bits(of("$")),
        (B::CountLeadingZeros, _) => x.exact(Js::call("Math.clz32", [&x.js])),
        (B::ExtractBits, [_, offset, count]) => {
            x.exact(Js::call("$.extractBits", [&x.js, &offset.js, &count.js, &Js::word(x.scalar == Scalar::I32)]))
        }
        (B::Bitcast, _) if x.scalar == Scalar::F32 => {
            Number { js: Js::call("$.floatBits", [&x.js]), scalar: Scalar::U32 }
        }
        (B::Bitcast, _) => Number { js: Js::call("$.bitsFloat", [&x.js]), scalar: Scalar::F32 },
        (B::Abs, _) => x.abs(),
        (B::Saturate, _) => x.saturate(),
        (B::Clamp, [_, low, high]) => x.max(low).min(high),
        (B::Step, [_, value]) => x.binary(BinaryOp::LessEqual, value).convert(x.scalar),
        (B::Fma, [_, b, c]) => &(x * b) + c,
        (B::InverseSqrt, _) => x.fitted(Js::word(1).infix("/", &Js::call("Math.sqrt", [&x.js]))),
        (B::Exp2, _) => x.fitted(Js::call("Math.pow", [&Js::word(2), &x.js])),
        (B::Degrees, _) => x.fitted(x.js.infix("*", &Js::number(180.0 / PI))),
        (B::Radians, _) => x.fitted(x.js.infix("*", &Js::number(PI / 180.0))),
        _ => return None,
    })
}

macro_rules! operators {
    ($($operator:ident $method:ident $op:ident),*) => {$(
        impl $operator for &Number {
            type Output = Number;

            fn $method(self, right: Self) -> Number {
                self.binary(BinaryOp::$op, right)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);
