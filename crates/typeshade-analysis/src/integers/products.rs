//! Sums as polynomials. A product of symbols is a symbol of its own, so that linear reasoning can carry it along.

use smallvec::{SmallVec, smallvec};

use super::facts::Interval;
use super::operations::{Numbers, Recipe};
use super::sum::{Sum, Symbol};

/// Sorted, and none of them a product.
pub(super) type Factors = SmallVec<[Symbol; 4]>;

const HIGHEST_DEGREE: usize = 7;

/// One term of a sum, such as `4 * w * h`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Monomial {
    pub factors: Factors,
    pub coefficient: i128,
}

impl Numbers {
    pub fn factors(&self, symbol: Symbol) -> Factors {
        match self.recipe(symbol) {
            Some(Recipe::Product(factors)) => factors.clone(),
            _ => smallvec![symbol],
        }
    }

    /// The symbols of `sum` that are no products. One may come several times.
    pub fn atoms<'s>(&'s self, sum: &'s Sum) -> impl Iterator<Item = Symbol> + 's {
        sum.terms.iter().flat_map(|&(symbol, _)| self.factors(symbol))
    }

    /// The constant comes last, with no factors.
    pub fn monomials(&self, sum: &Sum) -> Vec<Monomial> {
        let terms = sum.terms.iter().map(|&(symbol, coefficient)| (self.factors(symbol), coefficient));
        let constant = (sum.constant != 0).then(|| (Factors::new(), sum.constant));
        terms.chain(constant).map(|(factors, coefficient)| Monomial { factors, coefficient }).collect()
    }

    pub fn term(&mut self, Monomial { mut factors, coefficient }: Monomial) -> Sum {
        factors.sort_unstable();
        let symbol = match factors[..] {
            [] => return coefficient.into(),
            [only] => only,
            _ => {
                let intervals = factors.iter().map(|&factor| self.facts.interval(factor));
                let interval = intervals.fold(Interval { low: 1, high: 1 }, Interval::times);
                self.named(Recipe::Product(factors), interval)
            }
        };
        Sum::from(symbol) * coefficient
    }

    /// `None` when the product is too large to reason about.
    pub fn times(&mut self, left: &Sum, right: &Sum) -> Option<Sum> {
        if !left.is_small() || !right.is_small() {
            return None;
        }
        let mut product = Sum::default();
        for first in self.monomials(left) {
            for second in self.monomials(right) {
                let factors: Factors = first.factors.iter().chain(&second.factors).copied().collect();
                if factors.len() > HIGHEST_DEGREE {
                    return None;
                }
                product =
                    product + self.term(Monomial { factors, coefficient: first.coefficient * second.coefficient });
            }
        }
        product.is_small().then_some(product)
    }

    /// The quotient and the rest of `sum`, where the quotient takes the terms that `divisor` divides.
    pub fn divide(&mut self, sum: &Sum, divisor: &Monomial) -> (Sum, Sum) {
        let (mut quotient, mut rest) = (Sum::default(), Sum::default());
        for term in self.monomials(sum) {
            match term.over(divisor) {
                Some(part) => quotient = quotient + self.term(part),
                None => rest = rest + self.term(term),
            }
        }
        (quotient, rest)
    }

    /// The `slope` and the `rest` of `slope * atom + rest`. `None` when `atom` is multiplied by itself.
    pub fn split(&mut self, sum: &Sum, atom: Symbol) -> Option<(Sum, Sum)> {
        let (slope, rest) = self.divide(sum, &Monomial { factors: smallvec![atom], coefficient: 1 });
        let is_linear = self.atoms(&slope).all(|other| other != atom);
        is_linear.then_some((slope, rest))
    }

    /// `sum` with `value` in the place of `atom`.
    pub fn substitute(&mut self, sum: &Sum, atom: Symbol, value: &Sum) -> Option<Sum> {
        if self.atoms(sum).all(|other| other != atom) {
            return Some(sum.clone());
        }
        let (slope, rest) = self.split(sum, atom)?;
        Some(self.times(&slope, value)? + rest)
    }
}

impl Monomial {
    fn over(&self, divisor: &Self) -> Option<Self> {
        let mut factors = self.factors.clone();
        for factor in &divisor.factors {
            factors.remove(factors.iter().position(|own| own == factor)?);
        }
        let is_whole = self.coefficient % divisor.coefficient == 0;
        is_whole.then(|| Self { factors, coefficient: self.coefficient / divisor.coefficient })
    }
}
