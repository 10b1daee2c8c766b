//! The inequalities that hold at one point of a function, and what follows from them.
//!
//! A fact is a [`Sum`] that is not negative. A proof removes one symbol at a time from its goal, by a fact or by the
//! symbol's interval, until a constant is left. It gives up after a few steps, so "no" only means "not shown".

use super::sum::{Sum, Symbol};

/// The steps that one proof may try, and the facts that it may chain.
const FUEL: u32 = 200;
const DEPTH: u32 = 5;

/// Both ends belong to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub low: i128,
    pub high: i128,
}

/// An end of an interval that is this far out stands for no end.
pub(super) const UNBOUNDED: i128 = 1 << 80;

impl Interval {
    pub fn times(self, other: Self) -> Self {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| a.saturating_mul(b)));
        let (low, high) = corners.as_flattened().iter().fold((0, 0), |(low, high), &it| (it.min(low), it.max(high)));
        Self { low: low.max(-UNBOUNDED), high: high.min(UNBOUNDED) }
    }

    /// The least that a multiple of a number in it can be.
    pub const fn least(self, coefficient: i128) -> i128 {
        let end = if coefficient > 0 { self.low } else { self.high };
        // No sum of bounded terms makes up for this.
        if end.abs() >= UNBOUNDED && coefficient != 0 { -(1 << 120) } else { coefficient.saturating_mul(end) }
    }
}

struct Known {
    interval: Interval,
    /// The depth of the innermost loop in which it may change.
    depth: u32,
    /// It equals one of these, as the result of `min` does.
    choices: Option<[Sum; 2]>,
    /// The positions of the facts that name it.
    facts: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Facts {
    symbols: Vec<Known>,
    facts: Vec<Sum>,
}

impl Facts {
    pub fn symbol(&mut self, interval: Interval, depth: u32) -> Symbol {
        self.symbols.push(Known { interval, depth, choices: None, facts: Vec::new() });
        Symbol(self.symbols.len() - 1)
    }

    pub fn interval(&self, symbol: Symbol) -> Interval {
        self.symbols[symbol.0].interval
    }

    pub fn depth(&self, symbol: Symbol) -> u32 {
        self.symbols[symbol.0].depth
    }

    /// The oldest first.
    pub fn all(&self) -> &[Sum] {
        &self.facts
    }

    /// The choices must be made of older symbols.
    pub fn set_choices(&mut self, symbol: Symbol, choices: [Sum; 2]) {
        self.symbols[symbol.0].choices = Some(choices);
    }

    pub fn assume(&mut self, fact: Sum) {
        if fact.is_small() {
            fact.terms.iter().for_each(|(symbol, _)| self.symbols[symbol.0].facts.push(self.facts.len()));
            self.facts.push(fact);
        }
    }

    pub fn assume_all(&mut self, facts: &[Sum]) {
        facts.iter().for_each(|fact| self.assume(fact.clone()));
    }

    /// A point to come back to.
    pub const fn mark(&self) -> usize {
        self.facts.len()
    }

    /// Forgets the facts since `mark`, and gives them.
    pub fn retract(&mut self, mark: usize) -> Vec<Sum> {
        let retracted = self.facts.split_off(mark);
        for (symbol, _) in retracted.iter().flat_map(|fact| &fact.terms) {
            self.symbols[symbol.0].facts.pop();
        }
        retracted
    }

    /// Whether `low <= high`.
    pub fn is_at_most(&self, low: impl Into<Sum>, high: impl Into<Sum>) -> bool {
        let (goal, mut fuel) = (high.into() - low, FUEL);
        (0..=DEPTH).any(|depth| self.proves(&goal, depth, &mut fuel))
    }

    pub fn is_within(&self, sum: &Sum, interval: Interval) -> bool {
        self.is_at_most(interval.low, sum) && self.is_at_most(sum, interval.high)
    }

    /// The least value of `sum`, by the intervals of its symbols.
    pub fn least_of(&self, sum: &Sum) -> i128 {
        let terms = sum.terms.iter().map(|&(symbol, coefficient)| self.interval(symbol).least(coefficient));
        terms.fold(sum.constant, i128::saturating_add)
    }

    fn proves(&self, goal: &Sum, depth: u32, fuel: &mut u32) -> bool {
        if *fuel == 0 || !goal.is_small() {
            return false;
        }
        *fuel -= 1;
        if self.least_of(goal) >= 0 {
            return true;
        }
        let Some(&(symbol, coefficient)) = goal.terms.last().filter(|_| depth > 0) else { return false };
        let known = &self.symbols[symbol.0];
        for fact in known.facts.iter().rev().map(|&position| &self.facts[position]) {
            let weight = fact.coefficient(symbol);
            if weight.signum() != coefficient.signum() {
                continue;
            }
            // The goal is a whole number, so it is enough to show that it is above -1.
            let scaled = goal.clone() * weight.abs() + (weight.abs() - 1);
            if self.proves(&(scaled - fact.clone() * coefficient.abs()), depth - 1, fuel) {
                return true;
            }
        }
        let rest = goal.clone() - Sum::from(symbol) * coefficient;
        if let Some(choices) = &known.choices
            && choices.iter().all(|choice| self.proves(&(choice.clone() * coefficient + &rest), depth - 1, fuel))
        {
            return true;
        }
        self.proves(&(rest + known.interval.least(coefficient)), depth, fuel)
    }
}
