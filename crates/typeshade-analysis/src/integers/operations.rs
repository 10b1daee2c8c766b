//! What each integer operation promises about its result.
//!
//! A *value* is a [`Sum`] that equals the machine's number but for a multiple of 2^32. That is enough to add and to
//! multiply. To compare or to divide, [`Numbers::exact`] first makes it the number itself.

use rustc_hash::FxHashMap;
use typeshade_ir::{BinaryOp, Root, Scalar};

use super::facts::{Facts, Interval};
use super::sum::{Sum, Symbol};
use crate::counted::wrap;

/// No buffer holds more elements.
const LENGTHS: Interval = Interval { low: 0, high: i32::MAX as i128 };

/// How a symbol came about. The same recipe gives the same symbol, so a condition on one tells of the other.
#[derive(PartialEq, Eq, Hash)]
enum Recipe {
    Wrapped(Sum, Scalar),
    Binary(BinaryOp, Sum, Sum, Scalar),
    /// A value, and the position of a field, a component or an element of it.
    Part(Sum, Sum),
    Length(Root),
}

#[derive(Default)]
pub(super) struct Numbers {
    pub facts: Facts,
    recipes: FxHashMap<Recipe, Symbol>,
}

/// What holds when a condition is true, and when it is false.
#[derive(Clone, Default)]
pub(super) struct Truth {
    pub when_true: Vec<Sum>,
    pub when_false: Vec<Sum>,
}

impl Truth {
    pub fn negated(self) -> Self {
        Self { when_true: self.when_false, when_false: self.when_true }
    }
}

pub(super) const fn range_of(scalar: Scalar) -> Interval {
    match scalar {
        Scalar::I32 => Interval { low: i32::MIN as i128, high: i32::MAX as i128 },
        _ => Interval { low: 0, high: u32::MAX as i128 },
    }
}

impl Numbers {
    /// A value that nothing is known of. One that is no integer gets a symbol too, which only tells it from others.
    pub fn unknown(&mut self, scalar: Scalar) -> Sum {
        self.facts.symbol(range_of(scalar)).into()
    }

    fn named(&mut self, recipe: Recipe, interval: Interval) -> Symbol {
        *self.recipes.entry(recipe).or_insert_with(|| self.facts.symbol(interval))
    }

    pub fn part(&mut self, whole: Sum, position: Sum, scalar: Scalar) -> Sum {
        self.named(Recipe::Part(whole, position), range_of(scalar)).into()
    }

    pub fn length(&mut self, array: Root) -> Sum {
        self.named(Recipe::Length(array), LENGTHS).into()
    }

    /// The number that `value` is as a `scalar`.
    pub fn exact(&mut self, value: Sum, scalar: Scalar) -> Sum {
        if let Some(constant) = value.as_constant() {
            return i128::from(wrap(scalar, constant as i64)).into();
        }
        let recipe = Recipe::Wrapped(value.clone(), scalar);
        if !self.facts.is_within(&value, range_of(scalar)) {
            return self.named(recipe, range_of(scalar)).into();
        }
        // An earlier condition may have spoken of it before it was known not to wrap.
        if let Some(&wrapped) = self.recipes.get(&recipe) {
            self.facts.assume_all(&[value.clone() - wrapped, Sum::from(wrapped) - &value]);
        }
        value
    }

    pub fn binary(&mut self, op: BinaryOp, left: Sum, right: Sum, scalar: Scalar) -> Sum {
        let result = match (op, left.as_constant(), right.as_constant()) {
            (BinaryOp::Add, ..) => left + right,
            (BinaryOp::Subtract, ..) => left - right,
            (BinaryOp::Multiply, Some(factor), _) => right * factor,
            (BinaryOp::Multiply, _, Some(factor)) => left * factor,
            (BinaryOp::ShiftLeft, _, Some(amount @ 0..32)) => left * (1 << amount),
            _ => self.nonlinear(op, left, right, scalar),
        };
        if result.is_small() { result } else { self.unknown(scalar) }
    }

    fn nonlinear(&mut self, op: BinaryOp, left: Sum, right: Sum, scalar: Scalar) -> Sum {
        let recipe = Recipe::Binary(op, left.clone(), right.clone(), scalar);
        let result = Sum::from(self.named(recipe, range_of(scalar)));
        let (left, right) = (self.exact(left, scalar), self.exact(right, scalar));
        let divisor = match (op, right.as_constant()) {
            (BinaryOp::Divide, Some(divisor @ 1..)) => Some(divisor),
            (BinaryOp::ShiftRight, Some(amount @ 0..32)) => Some(1 << amount),
            _ => None,
        };
        let facts = &mut self.facts;
        match op {
            BinaryOp::BitAnd => {
                for operand in [left, right] {
                    if facts.is_at_most(0, &operand) {
                        facts.assume_all(&[result.clone(), operand - &result]);
                    }
                }
            }
            _ if !facts.is_at_most(0, &left) => {}
            BinaryOp::Remainder if facts.is_at_most(1, &right) => {
                facts.assume_all(&[result.clone(), right - 1 - &result, left - &result]);
            }
            _ if let Some(divisor) = divisor => {
                let multiple = result.clone() * divisor;
                facts.assume_all(&[result.clone(), left.clone() - &multiple, multiple + (divisor - 1) - left]);
            }
            _ => {}
        }
        result
    }

    /// `min` for [`BinaryOp::Less`], and `max` for [`BinaryOp::Greater`].
    pub fn extreme(&mut self, winner: BinaryOp, left: Sum, right: Sum, scalar: Scalar) -> Sum {
        let choices = [self.exact(left, scalar), self.exact(right, scalar)];
        let recipe = Recipe::Binary(winner, choices[0].clone(), choices[1].clone(), scalar);
        let result = self.named(recipe, range_of(scalar));
        let sign = if winner == BinaryOp::Less { 1 } else { -1 };
        choices.iter().for_each(|choice| self.facts.assume((choice.clone() - result) * sign));
        self.facts.set_choices(result, choices);
        result.into()
    }

    pub fn compare(&mut self, op: BinaryOp, left: Sum, right: Sum, scalar: Scalar) -> Truth {
        let gap = self.exact(right, scalar) - self.exact(left, scalar);
        let below = |gap: Sum| Truth { when_true: vec![gap.clone() - 1], when_false: vec![gap * -1] };
        match op {
            BinaryOp::Less => below(gap),
            BinaryOp::Greater => below(gap * -1),
            BinaryOp::GreaterEqual => below(gap).negated(),
            BinaryOp::LessEqual => below(gap * -1).negated(),
            _ => {
                // Two numbers that differ, and whose order is known, are at least 1 apart.
                let gaps = vec![gap.clone(), gap * -1];
                let apart = gaps.iter().filter(|&gap| self.facts.is_at_most(0, gap)).map(|gap| gap.clone() - 1);
                let equal = Truth { when_false: apart.collect(), when_true: gaps };
                if op == BinaryOp::Equal { equal } else { equal.negated() }
            }
        }
    }
}
