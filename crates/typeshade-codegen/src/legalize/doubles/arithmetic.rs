//! The operations on one double. Each takes and gives pairs whose high word is their sum, rounded.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use typeshade_ir::{BinaryOp, Builtin, Scalar, Type};

use super::Pairs;
use crate::helpers::Term;
use crate::legalize::floats::{is_finite, is_nan};

/// What π/2 has beyond the nearest double.
const FRAC_PI_2_REST: f64 = 6.123_233_995_736_766e-17;
/// The terms of a sine or a cosine after the first. The next is below 2⁻⁴⁴ within ±π/4.
const SERIES_TERMS: u32 = 7;

pub(super) fn high(pair: Term<'_>) -> Term<'_> {
    pair.swizzle([0])
}

pub(super) fn low(pair: Term<'_>) -> Term<'_> {
    pair.swizzle([1])
}

/// `b` if it wins, and else `a`. Beside a NaN it is the other operand.
fn extreme<'h>(b_wins: Term<'h>, a: Term<'h>, b: Term<'h>) -> Term<'h> {
    is_nan(high(a)).or((!is_nan(high(b))).and(b_wins)).choose(b, a)
}

impl<'h> Pairs<'h> {
    /// `exact`, unless the result in `f32` is an infinity or a NaN: the error of that is a NaN, and would spoil it.
    fn if_finite(&self, rough: Term<'h>, exact: Term<'h>) -> Term<'h> {
        is_finite(rough).choose(exact, self.single(rough))
    }

    fn unary(&self, name: &str, x: Term<'h>, body: impl FnOnce(Term<'h>) -> Term<'h>) -> Term<'h> {
        self.guarded_call(name, &[("x", x)], |params| body(params[0]))
    }

    fn binary(
        &self,
        name: &str,
        a: Term<'h>,
        b: Term<'h>,
        body: impl FnOnce(Term<'h>, Term<'h>) -> Term<'h>,
    ) -> Term<'h> {
        self.guarded_call(name, &[("a", a), ("b", b)], |params| body(params[0], params[1]))
    }

    /// As [`Self::binary`], for a helper that rounds nothing.
    fn plain(
        &self,
        name: &str,
        a: Term<'h>,
        b: Term<'h>,
        body: impl FnOnce(Term<'h>, Term<'h>) -> Term<'h>,
    ) -> Term<'h> {
        self.helpers.call(name, &[("a", a), ("b", b)], |params| body(params[0], params[1]))
    }

    /// The guard keeps a driver from fusing the product in `d + a * b` into the sum.
    pub(super) fn widen(&self, x: Term<'h>) -> Term<'h> {
        self.single(self.keep(x.convert(Type::F32)))
    }

    pub(super) fn operator(&self, op: BinaryOp, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        match op {
            BinaryOp::Add => self.add(a, b),
            BinaryOp::Subtract => self.add(a, -b),
            BinaryOp::Multiply => self.multiply(a, b),
            BinaryOp::Divide => self.divide(a, b),
            BinaryOp::Less => self.less(a, b),
            BinaryOp::Greater => self.less(b, a),
            BinaryOp::LessEqual => self.at_most(a, b),
            BinaryOp::GreaterEqual => self.at_most(b, a),
            BinaryOp::Equal => self.equal(a, b),
            BinaryOp::NotEqual => !self.equal(a, b),
            _ => unreachable!("the checker refuses `{}` on doubles", op.symbol()),
        }
    }

    /// A built-in that works lane by lane.
    pub(super) fn function_of(&self, builtin: Builtin, args: &[Term<'h>]) -> Term<'h> {
        match (builtin, args) {
            (Builtin::Abs, &[x]) => {
                self.helpers.call("f64_abs", &[("x", x)], |x| high(x[0]).less(0).choose(-x[0], x[0]))
            }
            (Builtin::Min, &[a, b]) => self.plain("f64_min", a, b, |a, b| extreme(self.less(b, a), a, b)),
            (Builtin::Max, &[a, b]) => self.plain("f64_max", a, b, |a, b| extreme(self.less(a, b), a, b)),
            (Builtin::IsNan, &[x]) => is_nan(high(x)),
            (Builtin::IsFinite, &[x]) => is_finite(high(x)),
            (Builtin::Select, &[no, yes, condition]) => condition.choose(yes, no),
            (Builtin::Floor, &[x]) => self.floor(x),
            (Builtin::Fract, &[x]) => self.unary("f64_fract", x, |x| self.add(x, -self.floor(x))),
            (Builtin::Round, &[x]) => self.round(x),
            (Builtin::Sqrt, &[x]) => self.sqrt(x),
            (Builtin::Sin, &[x]) => self.unary("f64_sin", x, |x| self.sine(x, 0)),
            (Builtin::Cos, &[x]) => self.unary("f64_cos", x, |x| self.sine(x, 1)),
            (Builtin::Mix, &[a, b, t]) => self.guarded_call("f64_mix", &[("a", a), ("b", b), ("t", t)], |params| {
                let weight = self.widen(params[2]).named("weight");
                let rest = self.add(self.constant(1.0), -weight).named("rest");
                self.add(self.multiply(params[0], rest), self.multiply(params[1], weight))
            }),
            _ => unreachable!("the checker refuses `{}` on doubles", builtin.name()),
        }
    }

    pub(super) fn add(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        self.binary("f64_add", a, b, |a, b| {
            let highs = self.two_sum(high(a), high(b)).named("highs");
            let lows = self.two_sum(low(a), low(b)).named("lows");
            let sum = self.normalize(high(highs), self.keep(low(highs) + high(lows))).named("sum");
            self.if_finite(high(highs), self.normalize(high(sum), self.keep(low(sum) + low(lows))))
        })
    }

    pub(super) fn multiply(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        self.binary("f64_multiply", a, b, |a, b| {
            let product = self.two_product(high(a), high(b)).named("product");
            let crossed = self.keep(self.keep(high(a) * low(b)) + self.keep(low(a) * high(b))).named("crossed");
            self.if_finite(high(product), self.normalize(high(product), self.keep(low(product) + crossed)))
        })
    }

    /// Long division, in three digits, since a GPU's `/` may be wrong in its last places.
    pub(super) fn divide(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        self.binary("f64_divide", a, b, |a, b| {
            let digit = |rest: Term<'h>| self.keep(high(rest) / high(b));
            let less = |rest: Term<'h>, digit: Term<'h>| self.add(rest, -self.multiply(b, self.single(digit)));
            let first = digit(a).named("first");
            self.helpers.return_if(!is_finite(first).and(is_finite(high(b))), self.single(first));
            let rest = less(a, first).named("rest");
            let second = digit(rest).named("second");
            let third = digit(less(rest, second)).named("third");
            self.trim(self.add(self.normalize(first, second), self.single(third)))
        })
    }

    /// Two of Newton's steps from the root of the high word.
    pub(super) fn sqrt(&self, x: Term<'h>) -> Term<'h> {
        self.unary("f64_sqrt", x, |x| {
            let estimate = self.keep(high(x).apply(Builtin::Sqrt)).named("estimate");
            self.helpers.return_if(!high(x).greater(0).and(is_finite(estimate)), self.single(estimate));
            let correction = |square: Term<'h>| self.keep(high(self.add(x, -square)) / estimate * 0.5);
            let root = self.normalize(estimate, correction(self.two_product(estimate, estimate))).named("root");
            self.trim(self.add(root, self.single(correction(self.multiply(root, root)))))
        })
    }

    /// Drops a low word that a true double would not hold. It is only the noise of a correction, and would make
    /// `floor(6 / 3)` give 1.
    fn trim(&self, x: Term<'h>) -> Term<'h> {
        self.helpers.call("f64_trim", &[("x", x)], |x| {
            let is_noise = low(x[0]).apply(Builtin::Abs).less(high(x[0]).apply(Builtin::Abs) * (f64::EPSILON / 4.0));
            is_noise.choose(self.single(high(x[0])), x[0])
        })
    }

    fn less(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        self.plain("f64_less", a, b, |a, b| high(a).equals(high(b)).choose(low(a).less(low(b)), high(a).less(high(b))))
    }

    fn at_most(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        self.plain("f64_at_most", a, b, |a, b| self.less(a, b).or(self.equal(a, b)))
    }

    fn equal(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        self.plain("f64_equal", a, b, |a, b| high(a).equals(high(b)).and(low(a).equals(low(b))))
    }

    fn floor(&self, x: Term<'h>) -> Term<'h> {
        self.unary("f64_floor", x, |x| {
            let whole = high(x).apply(Builtin::Floor).named("whole");
            let rest = whole.equals(high(x)).choose(low(x).apply(Builtin::Floor), 0).named("rest");
            self.if_finite(whole, self.normalize(whole, rest))
        })
    }

    fn round(&self, x: Term<'h>) -> Term<'h> {
        self.unary("f64_round", x, |x| {
            let whole = self.floor(x).named("whole");
            let fraction = self.add(x, -whole).named("fraction");
            let half = self.constant(0.5);
            let is_tie_up = self.equal(fraction, half).and((self.last_bits(whole) & 1).equals(1));
            let is_up = self.less(half, fraction).or(is_tie_up).named("is_up");
            self.add(whole, self.single(is_up.convert(Type::F32)))
        })
    }

    /// A `u32` that equals a whole number modulo 4.
    fn last_bits(&self, whole: Term<'h>) -> Term<'h> {
        self.helpers.call("f64_last_bits", &[("whole", whole)], |whole| {
            let quarters = (whole[0] * 0.25).apply(Builtin::Fract).named("quarters");
            ((high(quarters) + low(quarters)) * 4.0).convert(Type::U32)
        })
    }

    /// The sine of `x` and some quarter turns.
    fn sine(&self, x: Term<'h>, turns: u32) -> Term<'h> {
        let turns = self.helpers.number(Scalar::U32, turns.into());
        self.guarded_call("f64_sine", &[("x", x), ("quarter_turns", turns)], |params| {
            let (x, turns) = (params[0], params[1]);
            let count = self.round(self.multiply(x, self.constant(FRAC_2_PI))).named("count");
            // The products with the first word of π/2 are exact, so the large parts cancel without loss.
            let first_word = f64::from(FRAC_PI_2 as f32);
            let near = self.add(x, -self.multiply(count, self.constant(first_word))).named("near");
            let rest = self.constant(FRAC_PI_2 - first_word + FRAC_PI_2_REST);
            let angle = self.add(near, -self.multiply(count, rest)).named("angle");
            let quadrant = (self.last_bits(count) + turns).named("quadrant");
            let is_cosine = (quadrant & 1).equals(1).named("is_cosine");
            let square = self.multiply(angle, angle).named("square");
            let coefficient = |term: u32| {
                let of = |power: u32| {
                    let factorial: f64 = (1..=power).map(f64::from).product();
                    self.constant(if term.is_multiple_of(2) { 1.0 } else { -1.0 } / factorial)
                };
                is_cosine.choose(of(2 * term), of(2 * term + 1))
            };
            let series = self.helpers.variable("series", x.ty());
            self.helpers.assign(series, coefficient(SERIES_TERMS));
            for term in (0..SERIES_TERMS).rev() {
                self.helpers.assign(series, self.add(self.multiply(series, square), coefficient(term)));
            }
            let value = is_cosine.choose(series, self.multiply(series, angle)).named("value");
            (quadrant & 2).equals(2).choose(-value, value)
        })
    }
}
