//! The bodies of the helpers. Each works on scalars unless it says otherwise. They find and make an infinity or a NaN
//! by its bits, since a driver may assume that arithmetic meets neither.

use std::f64::consts::{LN_2, PI};

use typeshade_ir::{Builtin, Scalar, Type};

use crate::helpers::Term;

const SIGN: u32 = 0x8000_0000;
const INFINITY: u32 = 0x7f80_0000;
const NAN: u32 = 0x7fc0_0000;

/// Nearer to 0 than this, `log(1 + x)` and `exp(x) - 1` lose digits, and a series takes over.
const NEAR_ZERO: f64 = 0.5;
/// From here on, `tanh` rounds to 1.
const SATURATED: f64 = 10.0;
/// Soon after this, `exp` overflows.
const STEEP: f64 = 88.0;
/// From here on, `x * x + 1` rounds to `x * x`.
const LARGE: f64 = 1e9;

fn magnitude(x: Term<'_>) -> Term<'_> {
    x.bitcast(Type::U32) & !SIGN
}

pub fn is_nan(x: Term<'_>) -> Term<'_> {
    magnitude(x).greater(INFINITY)
}

pub fn is_finite(x: Term<'_>) -> Term<'_> {
    magnitude(x).less(INFINITY)
}

/// C's `pow`. A driver's is `exp2(y * log2(x))`, which has no answer unless `x` is positive.
pub fn power<'h>(x: Term<'h>, y: Term<'h>) -> Term<'h> {
    let helpers = x.helpers();
    let one = x.like(1.0);
    helpers.return_if(magnitude(y).equals(0).or(x.bitcast(Type::U32).equals(1_f32.to_bits())), one);
    let is_complex = x.less(0).and(is_finite(x)).and(y.apply(Builtin::Floor).less(y)).named("is_complex");
    helpers.return_if(is_nan(x).or(is_nan(y)).or(is_complex), nan_from(x));
    let size = x.apply(Builtin::Abs).named("size");
    let grows = size.greater(1).equals(y.greater(0)).named("grows");
    let limit = one_of_bits(grows, INFINITY, 0).named("limit");
    let is_ordinary = size.greater(0).and(is_finite(x)).and(is_finite(y)).named("is_ordinary");
    let ordinary = helpers.builtin(Builtin::Pow, &[size, y], Type::F32);
    let unsigned = size.equals(1).choose(one, is_ordinary.choose(ordinary, limit)).named("result");
    let is_odd = (y * 0.5).apply(Builtin::Fract).equals(0.5).named("is_odd");
    is_odd.choose(with_sign(unsigned, x), unsigned)
}

/// Of a scalar or a vector, by squaring. `exponent` is not 0.
pub fn whole_power(x: Term<'_>, exponent: i32) -> Term<'_> {
    let count = exponent.unsigned_abs();
    let mut squares = vec![x];
    for bit in 1..=count.ilog2() {
        let last = squares[squares.len() - 1];
        squares.push((last * last).named(&format!("x{}", 1 << bit)));
    }
    let factors = squares.into_iter().enumerate().filter(|(bit, _)| (count >> bit) & 1 == 1);
    let product = factors.map(|(_, square)| square).reduce(|product, square| product * square).unwrap_or(x);
    if exponent < 0 { x.like(1.0) / product } else { product }
}

/// One of Newton's steps makes up for the error of `pow`, and of a third as an `f32`.
pub fn cbrt(x: Term<'_>) -> Term<'_> {
    x.helpers().return_if(x.equals(0).or(!is_finite(x)), x);
    let size = x.apply(Builtin::Abs).named("size");
    let root = x.helpers().builtin(Builtin::Pow, &[size, x.like(1.0 / 3.0)], Type::F32).named("root");
    with_sign(root + (size / (root * root) - root) / 3.0, x)
}

/// `log` or `log2`. Some drivers drop the sign of `x`, and give a finite number for 0.
pub fn logarithm(x: Term<'_>, builtin: Builtin) -> Term<'_> {
    x.greater(0).choose(x.apply(builtin), one_of_bits(x.equals(0), SIGN | INFINITY, NAN))
}

/// Some drivers give any angle for the origin.
pub fn atan2<'h>(y: Term<'h>, x: Term<'h>) -> Term<'h> {
    let is_origin = (magnitude(x) | magnitude(y)).equals(0).named("is_origin");
    let along_axis = x.bitcast(Type::U32).equals(SIGN).choose(x.like(PI), 0);
    is_origin.choose(with_sign(along_axis, y), x.helpers().builtin(Builtin::Atan2, &[y, x], Type::F32))
}

/// Near 0 it is the series of `2 * atanh(x / (x + 2))`.
pub fn log1p(x: Term<'_>) -> Term<'_> {
    let ratio = (x / (x + 2.0)).named("ratio");
    let square = (ratio * ratio).named("square");
    let series = polynomial(square, (0..7).map(|term| 2.0 / f64::from(2 * term + 1))).named("series");
    x.apply(Builtin::Abs).less(NEAR_ZERO).choose(x * (series / (x + 2.0)), logarithm(x + 1.0, Builtin::Log))
}

pub fn expm1(x: Term<'_>) -> Term<'_> {
    x.helpers().return_if(is_nan(x), x);
    let factorial = |of: u32| (1..=of).map(f64::from).product::<f64>();
    let series = polynomial(x, (1..=8).map(|term| 1.0 / factorial(term))).named("series");
    x.apply(Builtin::Abs).less(NEAR_ZERO).choose(x * series, x.apply(Builtin::Exp) - 1.0)
}

pub fn sinh(x: Term<'_>) -> Term<'_> {
    with_sign(unless_steep(x, Builtin::Sinh), x)
}

pub fn cosh(x: Term<'_>) -> Term<'_> {
    unless_steep(x, Builtin::Cosh)
}

/// Some drivers divide two exponentials, which overflow.
pub fn tanh(x: Term<'_>) -> Term<'_> {
    x.apply(Builtin::Abs).greater(SATURATED).choose(x.apply(Builtin::Sign), x.apply(Builtin::Tanh))
}

/// A driver's is `log(x + sqrt(x * x + 1))`, which overflows, and cancels for a negative `x`.
pub fn asinh(x: Term<'_>) -> Term<'_> {
    x.helpers().return_if(is_nan(x), x);
    let size = x.apply(Builtin::Abs).named("size");
    with_sign(unless_large(size, Builtin::Asinh), x)
}

pub fn acosh(x: Term<'_>) -> Term<'_> {
    x.less(1).or(is_nan(x)).choose(nan_from(x), unless_large(x, Builtin::Acosh))
}

pub fn atanh(x: Term<'_>) -> Term<'_> {
    let size = x.apply(Builtin::Abs).named("size");
    size.less(1).choose(x.apply(Builtin::Atanh), with_sign(one_of_bits(size.equals(1), INFINITY, NAN), x))
}

/// Of a vector. It is scaled by a power of two where its squares would overflow or vanish.
pub fn hypot(v: Term<'_>) -> Term<'_> {
    let helpers = v.helpers();
    let size = if v.ty() == Type::Vector(Scalar::F32, 2) { 2 } else { 3 };
    let lanes = (0..size).map(|lane| v.swizzle([lane]));
    for lane in lanes.clone() {
        helpers.return_if(magnitude(lane).equals(INFINITY), lane.apply(Builtin::Abs));
    }
    let sizes = lanes.map(|lane| lane.apply(Builtin::Abs));
    let rough = sizes.reduce(|sum, size| sum + size).unwrap_or(v).named("rough");
    let [down, up] = [-80, 80].map(|exponent| v.like(2_f64.powi(exponent)));
    let scale = rough.greater(1e15).choose(down, rough.less(1e-15).choose(up, 1)).named("scale");
    helpers.builtin(Builtin::Length, &[v * scale], Type::F32) / scale
}

/// `sinh` or `cosh` of the size of `x`. Both approach `exp(size) / 2`, and a driver's overflows before it halves.
fn unless_steep(x: Term<'_>, hyperbolic: Builtin) -> Term<'_> {
    x.helpers().return_if(is_nan(x), x);
    let size = x.apply(Builtin::Abs).named("size");
    size.greater(STEEP).choose((size - LN_2).apply(Builtin::Exp), size.apply(hyperbolic))
}

/// `asinh` or `acosh`, both of which approach `log(2 * x)`.
fn unless_large(x: Term<'_>, inverse: Builtin) -> Term<'_> {
    x.greater(LARGE).choose(x.apply(Builtin::Log) + LN_2, x.apply(inverse))
}

/// A NaN that is no constant expression, which WGSL would refuse.
fn nan_from(x: Term<'_>) -> Term<'_> {
    (x.bitcast(Type::U32) | NAN).bitcast(Type::F32)
}

/// The float with one of two patterns of bits.
fn one_of_bits(condition: Term<'_>, then: u32, otherwise: u32) -> Term<'_> {
    condition.choose(condition.helpers().number(Scalar::U32, then.into()), otherwise).bitcast(Type::F32)
}

/// `size`, with the sign of `signed`.
fn with_sign<'h>(size: Term<'h>, signed: Term<'h>) -> Term<'h> {
    (magnitude(size) | (signed.bitcast(Type::U32) & SIGN)).bitcast(Type::F32)
}

/// By Horner's rule. The constant term comes first.
fn polynomial(x: Term<'_>, coefficients: impl DoubleEndedIterator<Item = f64>) -> Term<'_> {
    let terms = coefficients.rev().map(|coefficient| x.like(coefficient));
    terms.reduce(|higher, coefficient| higher * x + coefficient).unwrap_or(x)
}
