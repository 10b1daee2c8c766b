//! The error-free transforms: a sum or a product of two `f32`, as the rounded result and what the rounding lost.
//!
//! By algebra the loss is zero, and a driver may use algebra. The float flavour passes every step through an exclusive
//! or with a zero that the driver cannot know. No rule of floats reaches across that, whereas a product with an
//! unknown 1 could still be regrouped and fused. The integer flavour works on the bit patterns.

use typeshade_ir::{Builtin, Scalar, Type};

use super::{PAIR, Pairs};
use crate::Fp64Flavor;
use crate::helpers::Term;

const SIGN: u32 = 0x8000_0000;
const FRACTION: u32 = 0x007f_ffff;
const INFINITY: u32 = 0x7f80_0000;
/// An `f32` is its 24-bit significand times 2 to the power of its exponent field less this.
const BIAS: u32 = 150;
/// The bits that an integer sum keeps below the last place of its larger operand.
const SPARE_BITS: u32 = 6;
/// The low bits that an integer product leaves out, so that the others fit 31.
const CUT_BITS: u32 = 17;

impl<'h> Pairs<'h> {
    pub(super) fn pair(&self, high: Term<'h>, low: Term<'h>) -> Term<'h> {
        self.helpers.construct(PAIR, &[high, low])
    }

    /// A pair whose low word is zero.
    pub(super) fn single(&self, high: Term<'h>) -> Term<'h> {
        self.pair(high, self.helpers.number(Scalar::F32, 0.0))
    }

    /// `x`, rounded to `f32` here and now.
    pub(super) fn keep(&self, x: Term<'h>) -> Term<'h> {
        if self.flavor == Fp64Flavor::Integer {
            return x;
        }
        self.guarded_call("f64_keep", &[("x", x)], |x| {
            let guard = self.guard.get().expect("the call passes it");
            (x[0].bitcast(Type::U32) ^ guard).bitcast(Type::F32)
        })
    }

    pub(super) fn two_sum(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        self.guarded_call("f64_two_sum", &[("a", a), ("b", b)], |params| {
            let (a, b) = (params[0], params[1]);
            if self.flavor == Fp64Flavor::Integer {
                return self.integer_sum(a, b);
            }
            let sum = self.keep(a + b).named("sum");
            let b_part = self.keep(sum - a).named("b_part");
            let a_part = self.keep(sum - b_part).named("a_part");
            let (a_loss, b_loss) = (self.keep(a - a_part).named("a_loss"), self.keep(b - b_part).named("b_loss"));
            self.pair(sum, self.keep(a_loss + b_loss))
        })
    }

    /// As [`Self::two_sum`], when `high` is zero or no smaller than `low`.
    pub(super) fn normalize(&self, high: Term<'h>, low: Term<'h>) -> Term<'h> {
        if self.flavor == Fp64Flavor::Integer {
            return self.two_sum(high, low);
        }
        self.guarded_call("f64_normalize", &[("high", high), ("low", low)], |params| {
            let (high, low) = (params[0], params[1]);
            let sum = self.keep(high + low).named("sum");
            self.pair(sum, self.keep(low - self.keep(sum - high)))
        })
    }

    pub(super) fn two_product(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        self.guarded_call("f64_two_product", &[("a", a), ("b", b)], |params| {
            let (a, b) = (params[0], params[1]);
            if self.flavor == Fp64Flavor::Integer {
                return self.integer_product(a, b);
            }
            // Halves of 12 bits have exact products. Unlike a split by 4097, a mask cannot overflow.
            let halves = |x: Term<'h>, name: &str| {
                let high = (x.bitcast(Type::U32) & 0xffff_f000).bitcast(Type::F32).named(&format!("{name}_high"));
                (high, self.keep(x - high).named(&format!("{name}_low")))
            };
            let ((a_high, a_low), (b_high, b_low)) = (halves(a, "a"), halves(b, "b"));
            let product = self.keep(a * b).named("product");
            let first = self.keep(a_high * b_high - product).named("first");
            let second = self.keep(first + a_high * b_low).named("second");
            let third = self.keep(second + a_low * b_high).named("third");
            self.pair(product, self.keep(third + a_low * b_low))
        })
    }

    fn integer_sum(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        let (a_bits, b_bits) = (a.bitcast(Type::U32).named("a_bits"), b.bitcast(Type::U32).named("b_bits"));
        let is_swapped = (a_bits & !SIGN).less(b_bits & !SIGN).named("is_swapped");
        let (big, small) =
            (is_swapped.choose(b_bits, a_bits).named("big"), is_swapped.choose(a_bits, b_bits).named("small"));
        self.helpers.return_if(exponent(small).equals(0).or(exponent(big).equals(255)), self.single(a + b));
        let gap = (exponent(big) - exponent(small)).named("gap");
        self.helpers.return_if(gap.greater(25), self.pair(big.bitcast(Type::F32), small.bitcast(Type::F32)));

        let big_digits = (significand(big) << SPARE_BITS).named("big_digits");
        let small_digits = (significand(small) << SPARE_BITS).named("small_digits");
        let aligned = (small_digits >> gap).named("aligned");
        let sticky = (aligned << gap).differs(small_digits).convert(Type::U32).named("sticky");
        let is_difference = ((big ^ small) & SIGN).differs(0).named("is_difference");
        let total = is_difference.choose(big_digits - aligned - sticky, big_digits + aligned).named("total");
        self.helpers.return_if(total.equals(0), self.constant(0.0));
        let rounded = self.rounded(total | sticky).named("rounded");
        // In the units of the small operand. The true value fits, so the wrapping of the steps cancels.
        let excess = ((big_digits - rounded) << gap).named("excess");
        let loss = is_difference.choose(excess - small_digits, excess + small_digits).named("loss");
        let power = |x: Term<'h>| exponent(x).convert(Type::I32) - (BIAS + SPARE_BITS);
        self.pair(self.float_of(rounded, big, power(big)), self.signed_float_of(loss, big, power(small)))
    }

    fn integer_product(&self, a: Term<'h>, b: Term<'h>) -> Term<'h> {
        let (a_bits, b_bits) = (a.bitcast(Type::U32).named("a_bits"), b.bitcast(Type::U32).named("b_bits"));
        let is_special = |x: Term<'h>| (exponent(x) - 1).greater(253);
        self.helpers.return_if(is_special(a_bits).or(is_special(b_bits)), self.single(a * b));
        let (x, y) = (significand(a_bits).named("x"), significand(b_bits).named("y"));
        let (high, low) = (|it: Term<'h>| it >> 12, |it: Term<'h>| it & 0xfff);
        let middle = (high(x) * low(y) + low(x) * high(y) + high(low(x) * low(y))).named("middle");
        let top = (((high(x) * high(y)) << (24 - CUT_BITS)) + (middle >> (CUT_BITS - 12))).named("top");
        let bottom = (x * y).named("bottom");
        let sticky = (bottom << (32 - CUT_BITS)).differs(0).convert(Type::U32);
        let rounded = self.rounded(top | sticky).named("rounded");
        let loss = (bottom - (rounded << CUT_BITS)).named("loss");
        let signs = (a_bits ^ b_bits).named("signs");
        let power = ((exponent(a_bits) + exponent(b_bits)).convert(Type::I32) - 2 * BIAS).named("power");
        self.pair(self.float_of(rounded, signs, power + CUT_BITS), self.signed_float_of(loss, signs, power))
    }

    /// The nearest number of 24 significant bits. A tie goes to the even one.
    fn rounded(&self, digits: Term<'h>) -> Term<'h> {
        self.helpers.call("f64_round_digits", &[("digits", digits)], |params| {
            let digits = params[0];
            self.helpers.return_if(digits.less(1 << 24), digits);
            let extra = (digits.apply(Builtin::FirstLeadingBit) - 23).named("extra");
            let half = self.helpers.number(Scalar::U32, 1.0) << (extra - 1);
            ((digits + half - 1 + ((digits >> extra) & 1)) >> extra) << extra
        })
    }

    /// `digits`, which an `f32` holds exactly, times 2 to the `power`, with the top bit of `sign` as its sign.
    fn float_of(&self, digits: Term<'h>, sign: Term<'h>, power: Term<'h>) -> Term<'h> {
        self.helpers.call("f64_scale", &[("digits", digits), ("negative", sign), ("power", power)], |params| {
            let (digits, sign, power) = (params[0], params[1], params[2]);
            let bits = digits.convert(Type::F32).bitcast(Type::U32).named("bits");
            let field = (exponent(bits).convert(Type::I32) + power).named("field");
            self.helpers.return_if(digits.equals(0).or(field.less(1)), self.helpers.number(Scalar::F32, 0.0));
            let finite = (field.convert(Type::U32) << 23) | (bits & FRACTION);
            (field.less(255).choose(finite, INFINITY) | (sign & SIGN)).bitcast(Type::F32)
        })
    }

    /// As [`Self::float_of`], for digits in two's complement.
    fn signed_float_of(&self, digits: Term<'h>, sign: Term<'h>, power: Term<'h>) -> Term<'h> {
        self.float_of(digits.convert(Type::I32).apply(Builtin::Abs).convert(Type::U32), sign ^ digits, power)
    }
}

fn exponent(bits: Term<'_>) -> Term<'_> {
    (bits >> 23) & 255
}

fn significand(bits: Term<'_>) -> Term<'_> {
    (bits & FRACTION) | (FRACTION + 1)
}
