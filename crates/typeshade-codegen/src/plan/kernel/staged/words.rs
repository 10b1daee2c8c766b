//! The words in which a staged scatter gathers one number. All are 0 before the first write.
//!
//! A sum of floats has four. The first holds the bits of the largest term's magnitude. The others are a signed integer
//! of 96 bits, the lowest word first, in which that term's leading bit is bit 62. So four billion terms cannot overflow
//! it, and the sum is exact but for what lies 39 bits below the largest term's last place. If that term is not finite,
//! the second word tells which infinities there are.

use typeshade_analysis::accumulation::Combine;
use typeshade_ir::build::{Builder, Operand, assign, builtin, either, evaluate, literal, when};
use typeshade_ir::{BinaryOp, Builtin, Expr, Literal, LocalKind, Stmt, Type};

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = 0x7f80_0000;
const NAN: u32 = 0x7fc0_0000;
const FRACTION_BITS: u32 = 23;

/// The flags of a sum that is not finite.
const PLUS_INFINITY: u32 = 1;
const MINUS_INFINITY: u32 = 2;

pub struct Words {
    pub of_element: Expr,
    pub first: u32,
}

pub fn atomic(operation: Builtin, place: Expr, value: impl Operand) -> Expr {
    builtin(operation, Type::U32, [place, value.expr()])
}

fn bits(value: Expr) -> Expr {
    if value.ty == Type::U32 { value } else { builtin(Builtin::Bitcast, Type::U32, [value]) }
}

fn from_bits(ty: &Type, bits: Expr) -> Expr {
    if *ty == Type::U32 { bits } else { builtin(Builtin::Bitcast, ty.clone(), [bits]) }
}

fn inverted(word: impl Operand) -> Expr {
    word.op(BinaryOp::BitXor, u32::MAX)
}

fn magnitude(bits: impl Operand) -> Expr {
    bits.op(BinaryOp::BitAnd, !SIGN)
}

/// The biased exponent, where a subnormal number has that of the smallest normal one.
fn exponent(magnitude: impl Operand) -> Expr {
    magnitude.op(BinaryOp::ShiftRight, FRACTION_BITS).at_least(1)
}

fn power_of_two(exponent: i32) -> Expr {
    literal(Literal::F32(2_f32.powi(exponent)))
}

/// The two's complement of a number of several words, the lowest first.
fn negated<const N: usize>(words: &[Expr; N]) -> [Expr; N] {
    let mut carry = 1.expr();
    words.clone().map(|word| {
        let negated = inverted(&word).plus(&carry);
        carry = word.equals(0).choose(&carry, 0);
        negated
    })
}

impl Words {
    pub fn word(&self, number: u32) -> Expr {
        (&self.of_element).element(self.first + number)
    }

    pub fn load(&self, number: u32) -> Expr {
        builtin(Builtin::AtomicLoad, Type::U32, [self.word(number)])
    }

    pub fn clear(&self, number: u32) -> Stmt {
        evaluate(builtin(Builtin::AtomicStore, Type::Void, [self.word(number), 0.expr()]))
    }

    pub fn note_term(&self, code: &mut Builder, term: Expr) {
        let size = code.constant("size", magnitude(bits(term)));
        code.push(when((&size).above(self.load(0)), [evaluate(atomic(Builtin::AtomicMax, self.word(0), size))]));
    }

    pub fn add_term(&self, code: &mut Builder, term: Expr) {
        let term = code.constant("bits", bits(term));
        let (size, largest) = (code.constant("size", magnitude(&term)), code.constant("largest", self.load(0)));
        let is_negative = code.constant("is_negative", (&term).op(BinaryOp::GreaterEqual, SIGN));
        let leading = (&size).op(BinaryOp::ShiftRight, FRACTION_BITS).above(0).choose(SIGN, 0);
        let digits =
            code.constant("digits", magnitude((&size).op(BinaryOp::ShiftLeft, 8)).op(BinaryOp::BitOr, leading));
        let shift =
            code.constant("shift", exponent(&largest).plus(1).minus(exponent(&size).at_most(exponent(&largest))));
        let shifted = |op: BinaryOp, by: Expr| (&digits).op(op, by.op(BinaryOp::BitAnd, 31));
        let far = (&shift).below(64).choose(shifted(BinaryOp::ShiftRight, shift.clone()), 0);
        let low =
            code.constant("low", (&shift).below(32).choose(shifted(BinaryOp::ShiftLeft, 64.expr().minus(&shift)), far));
        let high = code.constant("high", (&shift).below(32).choose(shifted(BinaryOp::ShiftRight, shift.clone()), 0));
        let unsigned = [low, high, 0.expr()];
        let signed =
            negated(&unsigned).into_iter().zip(unsigned).map(|(negated, word)| (&is_negative).choose(negated, word));

        let (carry, mut adds) = (code.variable("carry", 0), Vec::new());
        for (number, word) in (1..).zip(signed) {
            let (part, declaration) = code.declaration("part", LocalKind::Const, word.plus(&carry));
            let (old, add) =
                code.declaration("old", LocalKind::Const, atomic(Builtin::AtomicAdd, self.word(number), &part));
            let carries = assign(&carry, (&old).plus(&part).below(&old).choose(1, 0));
            // A part of 0 either is nothing, or has passed on the carry that came in.
            adds.extend([declaration, when(part.above(0), [add, carries])]);
        }
        let flag = evaluate(atomic(Builtin::AtomicOr, self.word(1), is_negative.choose(MINUS_INFINITY, PLUS_INFINITY)));
        code.push(either(largest.below(INFINITY), adds, [when(size.equals(INFINITY), [flag])]));
    }

    /// The sum, as an `f32`.
    pub fn sum(&self, code: &mut Builder) -> Expr {
        let largest = code.constant("largest", self.load(0));
        let words = [("low", 1), ("high", 2), ("top", 3)].map(|(name, number)| code.constant(name, self.load(number)));
        let is_negative = code.constant("is_negative", (&words[2]).op(BinaryOp::GreaterEqual, SIGN));
        let parts = negated(&words).into_iter().zip(words.clone()).zip([-62, -30, 2]);
        let parts = parts.map(|((negated, word), place)| {
            (&is_negative).choose(negated, word).convert(Type::F32).times(power_of_two(place))
        });
        let scaled = code.constant("scaled", parts.reduce(Operand::plus).unwrap_or(power_of_two(0)));
        // By way of its bits, so that no driver joins the scale to the factors above, where it could underflow.
        let signed = from_bits(&Type::F32, bits(scaled).op(BinaryOp::BitOr, is_negative.choose(SIGN, 0)));
        let finite =
            bits(signed.times(from_bits(&Type::F32, exponent(&largest).op(BinaryOp::ShiftLeft, FRACTION_BITS))));
        let [flags, ..] = words;
        let infinite =
            (&flags).equals(MINUS_INFINITY).choose(INFINITY | SIGN, flags.equals(PLUS_INFINITY).choose(INFINITY, NAN));
        from_bits(&Type::F32, (&largest).below(INFINITY).choose(finite, largest.equals(INFINITY).choose(infinite, NAN)))
    }

    /// Combines a number into the one word, in a form whose identity is 0.
    pub fn combine(&self, code: &mut Builder, combine: Combine, value: Expr) {
        let (ty, word) = (value.ty.clone(), code.constant("bits", bits(value)));
        let ordered = match ty {
            Type::F32 => (&word).below(SIGN).choose((&word).op(BinaryOp::BitOr, SIGN), inverted(&word)),
            Type::I32 => (&word).op(BinaryOp::BitXor, SIGN),
            _ => word.clone(),
        };
        let (operation, operand) = match combine {
            Combine::Add => (Builtin::AtomicAdd, word.clone()),
            Combine::Or => (Builtin::AtomicOr, word.clone()),
            Combine::Xor => (Builtin::AtomicXor, word.clone()),
            Combine::And => (Builtin::AtomicOr, inverted(&word)),
            Combine::Max | Combine::Greatest => (Builtin::AtomicMax, ordered),
            Combine::Min | Combine::Least => (Builtin::AtomicMax, inverted(ordered)),
            Combine::Multiply => unreachable!("a scatter by `*` has no GPU form"),
        };
        let write = evaluate(atomic(operation, self.word(0), operand));
        // A NaN is never an extreme.
        code.push(if ty == Type::F32 {
            when(magnitude(word).op(BinaryOp::LessEqual, INFINITY), [write])
        } else {
            write
        });
    }

    /// What [`Self::combine`] has gathered, as a value of the type `ty`.
    pub fn combined(&self, code: &mut Builder, combine: Combine, ty: &Type) -> Expr {
        let word = match combine {
            Combine::Add | Combine::Or | Combine::Xor | Combine::Multiply => return from_bits(ty, self.load(0)),
            Combine::And => return from_bits(ty, inverted(self.load(0))),
            Combine::Max | Combine::Greatest => code.constant("ordered", self.load(0)),
            Combine::Min | Combine::Least => code.constant("ordered", inverted(self.load(0))),
        };
        let word = match *ty {
            Type::F32 => (&word).below(SIGN).choose(inverted(&word), magnitude(&word)),
            Type::I32 => word.op(BinaryOp::BitXor, SIGN),
            _ => word,
        };
        from_bits(ty, word)
    }
}
