//! What each symbol of a question equals, and how large a sum of them can get.
//!
//! Many definitions hold only if nothing wraps, or if a divisor is positive. Where the facts do not show that, the
//! definition has a price: a condition for the call to test.

use rustc_hash::FxHashMap;
use typeshade_ir::{BinaryOp, Scalar};

use super::conditions::{Condition, ROOMY};
use super::facts::{Interval, UNBOUNDED};
use super::operations::{Counting, Numbers, Recipe, range_of};
use super::products::Monomial;
use super::sum::{Sum, Symbol};
use super::system::System;

/// The symbols that one bound may remove.
const FUEL: u32 = 200;

pub(super) struct Defined<'n> {
    pub numbers: &'n mut Numbers,
    /// The facts of the two accesses, and the definitions so far.
    pub system: System,
    /// The depth of the loop in question. The counters down to it run as their headers count.
    depth: u32,
    may_pay: &'n dyn Fn(Symbol) -> bool,
    /// Operands come before what is made of them.
    pub order: FxHashMap<Symbol, usize>,
    /// The definitions that have a price, each with it if it was paid.
    pub priced: Vec<(Symbol, Option<Condition>)>,
    fuel: u32,
}

impl<'n> Defined<'n> {
    /// Defines the symbols of `system` and of `sums`.
    pub fn new(
        numbers: &'n mut Numbers,
        (system, sums): (System, &[Sum]),
        depth: u32,
        may_pay: &'n dyn Fn(Symbol) -> bool,
    ) -> Self {
        let all = sums.iter().chain(&system.facts).chain(&system.inequations);
        let mut atoms: Vec<Symbol> = all.flat_map(|sum| numbers.atoms(sum)).collect();
        atoms.sort_unstable_by_key(|&atom| (numbers.facts.depth(atom), atom));
        let (order, priced) = Default::default();
        let mut defined = Self { numbers, system, depth, may_pay, order, priced, fuel: 0 };
        atoms.into_iter().for_each(|atom| defined.define(atom));
        defined
    }

    fn define(&mut self, symbol: Symbol) {
        if self.order.contains_key(&symbol) {
            return;
        }
        let recipe = self.numbers.recipe(symbol).cloned();
        let operands = match &recipe {
            Some(Recipe::Binary(op, left, right, scalar)) if !matches!(op, BinaryOp::Less | BinaryOp::Greater) => {
                [left, right].map(|operand| self.numbers.wrapped(operand.clone(), *scalar)).to_vec()
            }
            Some(Recipe::Part(..)) | None => Vec::new(),
            Some(recipe) => recipe.operands().into_iter().map(Sum::from).collect(),
        };
        for operand in &operands {
            self.numbers.atoms(operand).collect::<Vec<_>>().into_iter().for_each(|atom| self.define(atom));
        }
        self.order.insert(symbol, self.order.len());
        match (recipe, &operands[..]) {
            (Some(Recipe::Wrapped(sum, scalar)), _) => {
                let Interval { low, high } = range_of(scalar);
                if self.affords(symbol, &[sum.clone() - low, Sum::from(high) - &sum]) {
                    self.system.equations.push(Sum::from(symbol) - sum);
                }
            }
            (Some(Recipe::Counter(counting)), _) => self.counter(symbol, &counting),
            (Some(Recipe::Binary(op @ (BinaryOp::Less | BinaryOp::Greater), left, right, _)), _) => {
                self.extreme(symbol, if op == BinaryOp::Less { 1 } else { -1 }, [left, right]);
            }
            (Some(Recipe::Binary(op, left, right, scalar)), [exact_left, exact_right]) => {
                self.operation(symbol, op, [left, right], [exact_left, exact_right], scalar);
            }
            _ => {}
        }
    }

    /// Whether none of `goals` is negative, as the facts show or as the call can test.
    fn affords(&mut self, symbol: Symbol, goals: &[Sum]) -> bool {
        let open: Vec<&Sum> = goals.iter().filter(|goal| !self.system.implies(self.numbers, goal)).collect();
        let price: Option<Vec<Condition>> = open.into_iter().map(|goal| self.condition_for(goal)).collect();
        match price.map(Condition::all) {
            None => false,
            Some(price) if price == Condition::TRUE => true,
            Some(price) => {
                let is_paid = (self.may_pay)(symbol);
                self.priced.push((symbol, is_paid.then_some(price)));
                is_paid
            }
        }
    }

    fn counter(&mut self, symbol: Symbol, Counting { start, step, last, ends_by_equality, scalar, .. }: &Counting) {
        let (sign, range) = (step.signum(), range_of(*scalar));
        let end_of_type = if sign > 0 { range.high } else { range.low };
        let goal = match last {
            Some(last) if *ends_by_equality => (last.clone() - start) * sign + 1,
            _ if self.numbers.facts.depth(symbol) <= self.depth => Sum::default(),
            Some(last) => (Sum::from(end_of_type) - last - *step) * sign,
            None => return,
        };
        if !self.affords(symbol, &[goal]) {
            return;
        }
        self.system.facts.push((Sum::from(symbol) - start) * sign);
        self.system.facts.extend(last.iter().filter(|_| *ends_by_equality).map(|last| (last.clone() - symbol) * sign));
        if step.abs() > 1 {
            let trip = self.numbers.named(Recipe::Trip(symbol), range_of(Scalar::U32));
            self.order.insert(trip, self.order.len());
            self.system.equations.push(Sum::from(symbol) - start - Sum::from(trip) * *step);
        }
    }

    /// `sign` is 1 for a minimum.
    fn extreme(&mut self, symbol: Symbol, sign: i128, choices: [Sum; 2]) {
        // A bound that is known before the loop says the most.
        let mut bounds = choices.to_vec();
        bounds.sort_by_key(|choice| self.numbers.depth_of(choice));
        self.system.facts.extend(bounds.into_iter().map(|choice| (choice - symbol) * sign));
        if sign > 0 && choices.iter().all(|choice| self.system.implies(self.numbers, choice)) {
            self.system.facts.push(symbol.into());
        }
    }

    fn operation(&mut self, symbol: Symbol, op: BinaryOp, written: [Sum; 2], exact: [&Sum; 2], scalar: Scalar) {
        let [left, right] = exact;
        let is_power_of_two = |value: i128| value > 0 && value.count_ones() == 1;
        match (op, right.as_constant()) {
            (BinaryOp::BitAnd, Some(mask)) if is_power_of_two(mask + 1) => self.low_bits(symbol, &written[0], mask + 1),
            (BinaryOp::Remainder, Some(divisor))
                if scalar == Scalar::U32 && is_power_of_two(divisor) && self.is_alone(&written, scalar) =>
            {
                self.low_bits(symbol, &written[0], divisor);
            }
            (BinaryOp::Divide | BinaryOp::Remainder, _) => self.division(symbol, written, exact, scalar),
            (BinaryOp::ShiftRight, Some(amount @ 0..32)) => {
                let rest = left.clone() - Sum::from(symbol) * (1 << amount);
                self.system.facts.extend([rest.clone(), Sum::from((1 << amount) - 1) - rest]);
            }
            (BinaryOp::ShiftLeft, _) if left.as_constant() == Some(1) && scalar == Scalar::U32 => {
                self.system.facts.push(Sum::from(symbol) - 1);
            }
            (BinaryOp::BitAnd, _) => {
                for operand in [right, left] {
                    if self.system.implies(self.numbers, operand) {
                        self.system.facts.extend([symbol.into(), operand.clone() - symbol]);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether the code takes no quotient beside this remainder.
    fn is_alone(&self, [left, right]: &[Sum; 2], scalar: Scalar) -> bool {
        !self.numbers.has(&Recipe::Binary(BinaryOp::Divide, left.clone(), right.clone(), scalar))
    }

    /// The low bits of a number are the same whether or not it has wrapped.
    fn low_bits(&mut self, symbol: Symbol, value: &Sum, modulus: i128) {
        let shifted =
            Recipe::Binary(BinaryOp::ShiftRight, value.clone(), (modulus.ilog2() as i128).into(), Scalar::U32);
        let exact = self.numbers.wrapped(value.clone(), Scalar::U32);
        let (whole, high_bits) = if self.numbers.has(&shifted) {
            (exact, self.numbers.named(shifted, range_of(Scalar::U32)))
        } else {
            (value.clone(), self.numbers.named(Recipe::Trip(symbol), Interval { low: -UNBOUNDED, high: UNBOUNDED }))
        };
        self.order.entry(high_bits).or_insert(usize::MAX);
        self.system.facts.extend([symbol.into(), Sum::from(modulus - 1) - symbol]);
        self.system.equations.push(whole - Sum::from(high_bits) * modulus - symbol);
    }

    /// Defines the quotient and the remainder together.
    fn division(&mut self, symbol: Symbol, [left, right]: [Sum; 2], [dividend, divisor]: [&Sum; 2], scalar: Scalar) {
        let [quotient, remainder] = [BinaryOp::Divide, BinaryOp::Remainder]
            .map(|op| self.numbers.named(Recipe::Binary(op, left.clone(), right.clone(), scalar), range_of(scalar)));
        for part in [quotient, remainder] {
            let position = self.order.len();
            self.order.entry(part).or_insert(position);
        }
        let Some(multiple) = self.numbers.times(&quotient.into(), divisor) else { return };
        if !self.affords(symbol, &[divisor.clone() - 1]) {
            return;
        }
        self.system.equations.push(dividend.clone() - multiple - remainder);
        self.system.facts.push(divisor.clone() - 1 - remainder);
        if !self.system.implies(self.numbers, dividend) {
            return self.system.facts.push(divisor.clone() - 1 + remainder);
        }
        let rows = self.rows(dividend, divisor);
        self.system.facts.extend(rows.map(|rows| rows - 1 - quotient));
        self.system.facts.extend([remainder.into(), quotient.into(), dividend.clone() - quotient]);
    }

    /// The `h` for which `dividend < divisor * h`, as when a counter runs over `w * h` cells.
    fn rows(&mut self, dividend: &Sum, divisor: &Sum) -> Option<Sum> {
        let (counter, [width]) =
            (dividend.as_symbol()?, <[Monomial; 1]>::try_from(self.numbers.monomials(divisor)).ok()?);
        let mut cells = self.bound(counter, -1).filter(|(weight, _)| *weight == 1)?.1 + 1;
        if let Some(Recipe::Wrapped(product, _)) = cells.as_symbol().and_then(|symbol| self.numbers.recipe(symbol)) {
            let (product, wrapped) = (product.clone(), cells);
            cells = Some(product).filter(|product| self.system.implies(self.numbers, &(product.clone() - wrapped)))?;
        }
        let (rows, rest) = self.numbers.divide(&cells, &width);
        (rest == Sum::default()).then_some(rows)
    }

    fn rank(&self, symbol: Symbol) -> (bool, u32, usize) {
        let position = self.order.get(&symbol).copied().unwrap_or(usize::MAX);
        (!self.numbers.is_evaluable(symbol), self.numbers.facts.depth(symbol), position)
    }

    /// A `weight` and a `rest` of earlier symbols, such that `sign * weight * atom + rest` is not negative.
    fn bound(&self, atom: Symbol, sign: i128) -> Option<(i128, Sum)> {
        let both_ways = self.system.equations.iter().flat_map(|equation| [(equation, 1), (equation, -1)]);
        let rank = self.rank(atom);
        for (fact, factor) in self.system.facts.iter().map(|fact| (fact, 1)).chain(both_ways) {
            let weight = fact.coefficient(atom) * factor * sign;
            if weight > 0 {
                let rest = fact.clone() * factor - Sum::from(atom) * (weight * sign);
                if self.numbers.atoms(&rest).all(|other| self.rank(other) < rank) {
                    return Some((weight, rest));
                }
            }
        }
        let Interval { low, high } = self.numbers.facts.interval(atom);
        let end = if sign > 0 { -low } else { high };
        (end < UNBOUNDED).then(|| (1, end.into()))
    }

    /// What the call can test so that `goal` is not negative in any iteration. `None` if that cannot hold.
    pub fn condition_for(&mut self, goal: &Sum) -> Option<Condition> {
        self.fuel = FUEL;
        self.without_varying(goal)
    }

    fn without_varying(&mut self, goal: &Sum) -> Option<Condition> {
        self.fuel = self.fuel.checked_sub(1)?;
        if self.numbers.facts.least_of(goal) >= 0 {
            return Some(Condition::TRUE);
        }
        let varying = self.numbers.atoms(goal).filter(|&atom| !self.numbers.is_evaluable(atom));
        let Some(atom) = varying.max_by_key(|&atom| (self.rank(atom), atom)) else { return self.testable(goal) };
        let (slope, rest) = self.numbers.split(goal, atom)?;
        // The goal is linear in the atom, so it is least at one end of the atom's range.
        let signs: &[i128] = match slope.as_constant() {
            Some(..0) => &[-1],
            Some(_) => &[1],
            None if self.system.implies(self.numbers, &slope) => &[1],
            None if self.system.implies(self.numbers, &(slope.clone() * -1)) => &[-1],
            None => &[1, -1],
        };
        let mut ends = Vec::new();
        for &sign in signs {
            for (weight, others) in self.bounds(atom, sign)? {
                let at_end = rest.clone() * weight - self.numbers.times(&slope, &others)? * sign;
                ends.push(self.without_varying(&Some(at_end).filter(Sum::is_small)?)?);
            }
        }
        Some(Condition::all(ends))
    }

    /// Bounds of which at least one holds. Only its type limits a `max` from above, but it is one of its operands.
    fn bounds(&self, atom: Symbol, sign: i128) -> Option<Vec<(i128, Sum)>> {
        let bound = self.bound(atom, sign)?;
        let is_end_of_type = bound.1.as_constant().is_some_and(|end| end >= ROOMY);
        Some(match self.numbers.recipe(atom) {
            Some(Recipe::Binary(BinaryOp::Less | BinaryOp::Greater, left, right, _)) if is_end_of_type => {
                [left, right].map(|choice| (1, choice.clone() * -sign)).to_vec()
            }
            _ => vec![bound],
        })
    }

    fn testable(&mut self, goal: &Sum) -> Option<Condition> {
        if self.system.implies(self.numbers, goal) {
            return Some(Condition::TRUE);
        }
        let can_hold = !self.system.implies(self.numbers, &(goal.clone() * -1 - 1));
        can_hold.then(|| Condition::NotNegative(goal.clone()))
    }
}
