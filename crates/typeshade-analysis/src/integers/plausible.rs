//! Is a condition one that real calls meet?
//!
//! Any two accesses are apart in a loop that is short enough. A loop that rested on such a condition would be called
//! parallel, and yet nearly every call of it would run on the CPU. No answer here bears on soundness.

use super::conditions::{Condition, ROOMY};
use super::definitions::Defined;
use super::operations::Recipe;
use super::products::Monomial;
use super::sum::{Sum, Symbol};
use super::system::System;

/// A condition must allow loops of this many steps.
pub(super) const LONG_LOOP: i128 = 1 << 16;
/// A constant stride, such as the 4 of a pixel's channels, need only allow this many.
pub(super) const LONG_ROW: i128 = 2;

/// What a long loop counts for in a product. A few such factors still fit into 32 bits.
const LONG_FACTOR: i128 = 16;

/// Where nothing bounds a value, a condition allows for its being the largest of its type.
fn takes_an_end_of_type(condition: &Condition) -> bool {
    let is_vast = |sum: &Sum| sum.constant <= -ROOMY || sum.terms.iter().any(|&(_, factor)| factor <= -ROOMY);
    condition.sums().into_iter().any(is_vast)
}

impl Defined<'_> {
    /// Whether `condition` can hold while the loops take this many `steps`, and the sizes in it are of some length.
    pub fn is_plausible(&mut self, condition: &Condition, steps: i128) -> bool {
        if takes_an_end_of_type(condition) {
            return false;
        }
        let mut system = self.with_long_loops(steps);
        for sum in condition.sums() {
            for product in self.numbers.monomials(sum).into_iter().filter(|term| term.factors.len() > 1) {
                self.lengthen(&mut system, sum, &product, steps.min(LONG_FACTOR));
            }
        }
        self.can_hold(system, condition)
    }

    /// Whether `condition` can hold while the loops take this many `steps`, even if only because something is zero.
    pub fn allows(&mut self, condition: &Condition, steps: i128) -> bool {
        let system = self.with_long_loops(steps);
        self.can_hold(system, condition)
    }

    /// Whether `condition` holds only if one of its values is not positive, as `0 >= offset` does.
    pub fn needs_a_zero(&mut self, condition: &Condition) -> bool {
        match condition {
            Condition::All(parts) => parts.iter().any(|part| self.needs_a_zero(part)),
            Condition::Any(choices) => choices.iter().all(|choice| self.needs_a_zero(choice)),
            Condition::NotNegative(sum) => {
                let facts = sum.terms.iter().map(|&(symbol, _)| Sum::from(symbol) - 1).collect();
                !self.can_hold(System { facts, ..System::default() }, condition)
            }
        }
    }

    /// Whether calls meet `condition` as a rule, as they meet one that nothing wraps.
    pub fn is_routine(&mut self, condition: &Condition) -> bool {
        match condition.is_about_room() {
            true => !takes_an_end_of_type(condition),
            false => !self.needs_a_zero(condition) && self.is_plausible(condition, LONG_ROW),
        }
    }

    /// The symbols whose definitions were paid for with a condition that is not routine.
    pub fn too_dear(&mut self) -> Vec<Symbol> {
        let paid = self.priced.clone().into_iter().filter_map(|(symbol, price)| Some((symbol, price?)));
        paid.filter(|(_, price)| !self.is_routine(price)).map(|(symbol, _)| symbol).collect()
    }

    fn can_hold(&mut self, mut system: System, condition: &Condition) -> bool {
        system.facts.extend(condition.sums().into_iter().cloned());
        !system.has_no_solution(self.numbers)
    }

    /// The facts, with what a real call adds where it can: nothing wraps, and each loop takes this many `steps`.
    fn with_long_loops(&mut self, steps: i128) -> System {
        let mut symbols: Vec<Symbol> = self.order.keys().copied().collect();
        symbols.sort_unstable();
        let mut system = self.system.clone();
        system.inequations.clear();
        for &symbol in &symbols {
            if let Some(Recipe::Counter(counting)) = self.numbers.recipe(symbol) {
                let long = system.with_fact((Sum::from(symbol) - &counting.start) * counting.step.signum() - steps);
                self.prefer(&mut system, long);
            }
        }
        for &symbol in &symbols {
            if let Some(Recipe::Wrapped(sum, _)) = self.numbers.recipe(symbol) {
                let unwrapped = system.with_equation(sum.clone() - symbol);
                self.prefer(&mut system, unwrapped);
            }
        }
        system
    }

    fn prefer(&mut self, system: &mut System, narrower: System) {
        if !narrower.clone().has_no_solution(self.numbers) {
            *system = narrower;
        }
    }

    /// The solver is linear, so it must be told that the `rows * w` of `sum` is many times its `w`.
    fn lengthen(&mut self, system: &mut System, sum: &Sum, product: &Monomial, least: i128) {
        let whole = self.numbers.term(Monomial { coefficient: 1, ..product.clone() });
        for (position, &factor) in product.factors.iter().enumerate() {
            let is_long = Sum::from(factor) - least;
            if self.numbers.recipe(factor).is_none() {
                let long = system.with_fact(is_long.clone());
                self.prefer(system, long);
            }
            if system.implies(self.numbers, &is_long) {
                let mut factors = product.factors.clone();
                factors.remove(position);
                let others = self.numbers.term(Monomial { factors, coefficient: 1 });
                if others.as_symbol().is_some_and(|others| sum.coefficient(others) != 0) {
                    system.facts.push(others.clone() - 1);
                }
                system.facts.push(whole.clone() - others * least);
            }
        }
    }
}
