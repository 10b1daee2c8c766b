//! What each integer operation promises about its result.
//!
//! A *value* is a [`Sum`] that equals the machine's number but for a multiple of 2^32. That is enough to add and to
//! multiply. To compare or to divide, [`Numbers::exact`] first makes it the number itself.

use rustc_hash::FxHashMap;
use typeshade_ir::{BinaryOp, Expr, Root, Scalar};

use super::facts::{Facts, Interval};
use super::products::Factors;
use super::sum::{Sum, Symbol};
use crate::counted::wrap;

/// No buffer holds more elements.
const LENGTHS: Interval = Interval { low: 0, high: i32::MAX as i128 };

/// How a symbol came about. The same recipe gives the same symbol, so a condition on one tells of the other.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Recipe {
    Wrapped(Sum, Scalar),
    /// `<` stands for `min`, and `>` for `max`.
    Binary(BinaryOp, Sum, Sum, Scalar),
    /// A value, and the position of a field, a component or an element of it.
    Part(Sum, Sum),
    Length(Root),
    Product(Factors),
    /// No two counters share a symbol.
    Counter(Box<Counting>),
    /// How many whole steps are in a counter, or above the low bits of a number.
    Trip(Symbol),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Counting {
    pub start: Sum,
    pub step: i128,
    /// The farthest value for which the loop runs.
    pub last: Option<Sum>,
    pub ends_by_equality: bool,
    pub scalar: Scalar,
}

impl Recipe {
    pub fn operands(&self) -> Vec<Symbol> {
        let symbols = |sums: &[&Sum]| sums.iter().flat_map(|sum| sum.terms.iter().map(|term| term.0)).collect();
        match self {
            Self::Wrapped(sum, _) => symbols(&[sum]),
            Self::Binary(_, left, right, _) | Self::Part(left, right) => symbols(&[left, right]),
            Self::Counter(counting) => symbols(&[&counting.start, counting.last.as_ref().unwrap_or(&counting.start)]),
            Self::Product(factors) => factors.to_vec(),
            Self::Trip(symbol) => vec![*symbol],
            Self::Length(_) => Vec::new(),
        }
    }
}

#[derive(Default)]
pub(super) struct Numbers {
    pub facts: Facts,
    /// The differences that are not zero.
    pub inequations: Vec<Sum>,
    /// The number of loops around the code at hand. It stays 0 where nobody asks about iterations.
    pub depth: u32,
    /// How code before the loops can compute a symbol that has no recipe for that.
    pub meanings: FxHashMap<Symbol, Expr>,
    symbols: FxHashMap<Recipe, Symbol>,
    /// By symbol.
    recipes: Vec<Option<Recipe>>,
}

/// What one outcome of a condition tells.
#[derive(Clone, Default)]
pub(super) struct Outcome {
    pub facts: Vec<Sum>,
    pub inequations: Vec<Sum>,
}

impl Outcome {
    fn of(facts: Vec<Sum>) -> Self {
        Self { facts, inequations: Vec::new() }
    }

    pub fn extend(&mut self, other: Self) {
        self.facts.extend(other.facts);
        self.inequations.extend(other.inequations);
    }
}

#[derive(Clone, Default)]
pub(super) struct Truth {
    pub when_true: Outcome,
    pub when_false: Outcome,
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
        self.fresh(range_of(scalar), self.depth).into()
    }

    pub fn fresh(&mut self, interval: Interval, depth: u32) -> Symbol {
        self.recipes.push(None);
        self.facts.symbol(interval, depth)
    }

    pub fn named(&mut self, recipe: Recipe, interval: Interval) -> Symbol {
        if let Some(&symbol) = self.symbols.get(&recipe) {
            return symbol;
        }
        let depth = recipe.operands().into_iter().map(|operand| self.facts.depth(operand)).max();
        let symbol = self.fresh(interval, depth.unwrap_or(0));
        self.recipes[symbol.0] = Some(recipe.clone());
        self.symbols.insert(recipe, symbol);
        symbol
    }

    pub fn counter(&mut self, counting: Counting, depth: u32) -> Symbol {
        let symbol = self.fresh(range_of(counting.scalar), depth);
        self.set_counting(symbol, counting);
        symbol
    }

    pub fn set_counting(&mut self, symbol: Symbol, counting: Counting) {
        self.recipes[symbol.0] = Some(Recipe::Counter(Box::new(counting)));
    }

    pub fn has(&self, recipe: &Recipe) -> bool {
        self.symbols.contains_key(recipe)
    }

    pub fn recipe(&self, symbol: Symbol) -> Option<&Recipe> {
        self.recipes[symbol.0].as_ref()
    }

    pub fn is_length(&self, symbol: Symbol) -> bool {
        matches!(self.recipe(symbol), Some(Recipe::Length(_)))
    }

    pub fn depth_of(&self, sum: &Sum) -> u32 {
        sum.terms.iter().map(|&(symbol, _)| self.facts.depth(symbol)).max().unwrap_or(0)
    }

    /// Adds the symbols of `sum`, and all that they are made of, to a list with no repeats.
    pub fn add_origins(&self, sum: &Sum, origins: &mut Vec<Symbol>) {
        let mut pending: Vec<Symbol> = sum.terms.iter().map(|term| term.0).collect();
        while let Some(symbol) = pending.pop() {
            if !origins.contains(&symbol) {
                origins.push(symbol);
                pending.extend(self.recipe(symbol).into_iter().flat_map(Recipe::operands));
            }
        }
    }

    pub fn assume(&mut self, outcome: &Outcome) {
        self.facts.assume_all(&outcome.facts);
        self.inequations.extend_from_slice(&outcome.inequations);
    }

    /// A point to come back to.
    pub const fn mark(&self) -> (usize, usize) {
        (self.facts.mark(), self.inequations.len())
    }

    /// Forgets what was assumed since `mark`, and gives it.
    pub fn retract(&mut self, (facts, inequations): (usize, usize)) -> Outcome {
        Outcome { facts: self.facts.retract(facts), inequations: self.inequations.split_off(inequations) }
    }

    pub fn part(&mut self, whole: Sum, position: Sum, scalar: Scalar) -> Sum {
        self.named(Recipe::Part(whole, position), range_of(scalar)).into()
    }

    pub fn length(&mut self, array: Root) -> Sum {
        self.named(Recipe::Length(array), LENGTHS).into()
    }

    /// The number that `value` is as a `scalar`, as a constant or a single symbol. It relies on no fact.
    pub fn wrapped(&mut self, value: Sum, scalar: Scalar) -> Sum {
        let range = range_of(scalar);
        let fits = |own: Interval| range.low <= own.low && own.high <= range.high;
        match (value.as_constant(), value.as_symbol()) {
            (Some(constant), _) => i128::from(wrap(scalar, constant as i64)).into(),
            (_, Some(symbol)) if fits(self.facts.interval(symbol)) => value,
            _ => self.named(Recipe::Wrapped(value, scalar), range).into(),
        }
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
        if let Some(&wrapped) = self.symbols.get(&recipe) {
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
            (BinaryOp::Multiply, ..) => self.multiply(left, right, scalar),
            (BinaryOp::ShiftLeft, ..) if left.as_constant() != Some(1) => {
                let power = self.nonlinear(op, 1.into(), right, scalar);
                self.binary(BinaryOp::Multiply, left, power, scalar)
            }
            _ => self.nonlinear(op, left, right, scalar),
        };
        if result.is_small() { result } else { self.unknown(scalar) }
    }

    /// A factor such as `w + 2`, which no loop changes, stays in one piece: it may be a stride.
    fn multiply(&mut self, left: Sum, right: Sum, scalar: Scalar) -> Sum {
        let [left, right] = [left, right].map(|factor| {
            let is_one_term = factor.terms.len() == 1 && factor.constant == 0 && factor.terms[0].1 > 0;
            if is_one_term || self.depth_of(&factor) > 0 { factor } else { self.wrapped(factor, scalar) }
        });
        self.times(&left, &right).unwrap_or_else(|| self.unknown(scalar))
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
        let below =
            |gap: Sum| Truth { when_true: Outcome::of(vec![gap.clone() - 1]), when_false: Outcome::of(vec![gap * -1]) };
        match op {
            BinaryOp::Less => below(gap),
            BinaryOp::Greater => below(gap * -1),
            BinaryOp::GreaterEqual => below(gap).negated(),
            BinaryOp::LessEqual => below(gap * -1).negated(),
            _ => {
                // Two numbers that differ, and whose order is known, are at least 1 apart.
                let gaps = vec![gap.clone(), gap.clone() * -1];
                let apart = gaps.iter().filter(|&gap| self.facts.is_at_most(0, gap)).map(|gap| gap.clone() - 1);
                let when_false = Outcome { facts: apart.collect(), inequations: vec![gap] };
                let equal = Truth { when_false, when_true: Outcome::of(gaps) };
                if op == BinaryOp::Equal { equal } else { equal.negated() }
            }
        }
    }
}
