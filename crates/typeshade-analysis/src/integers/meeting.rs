//! Can an access of one iteration and an access of a later one reach the same element?
//!
//! The two indexes give an equation. A stride such as `w` in `y * w + x` splits it in two, if the rest is shorter than
//! the stride. What is left is linear, and goes to the solver together with the ranges and conditions around both
//! accesses. Where that shows nothing, a condition on the call's values may still keep the two apart.

use typeshade_ir::BinaryOp;

use super::conditions::{Condition, PremiseKind};
use super::definitions::Defined;
use super::operations::{Numbers, Recipe, range_of};
use super::plausible::{LONG_LOOP, LONG_ROW};
use super::products::{Factors, Monomial};
use super::sum::{Sum, Symbol};
use super::system::{System, solution};

const SHORT_STEP: i128 = 4;

/// The strides that one answer may try.
const FUEL: u32 = 24;

/// With more priced definitions than this, the answer is not searched for those that it can do without.
const MOST_SPARED: usize = 10;

#[derive(Clone)]
pub(super) struct Question {
    /// For each coordinate, the earlier index less the later one.
    pub gaps: Vec<Sum>,
    /// What holds where the two accesses stand.
    pub system: System,
    /// What holds because one iteration is the later.
    pub order: Vec<Sum>,
    /// The depth of the loop, and its counter in the earlier iteration.
    pub depth: u32,
    pub counter: Symbol,
    pub cursors: Vec<Travel>,
}

/// A cursor in the two iterations.
#[derive(Clone)]
pub(super) struct Travel {
    pub earlier: Symbol,
    pub later: Symbol,
    /// The most that it moves in the whole loop, if that is known.
    pub most: Option<Sum>,
}

/// The conditions under which the accesses never meet.
pub(super) type Answer = Vec<(Condition, PremiseKind)>;

impl Question {
    pub fn answer(&self, numbers: &mut Numbers) -> Option<Answer> {
        let by_blocks = self.by_blocks(numbers);
        [false, true].into_iter().find_map(|may_assume| {
            std::iter::once(self).chain(&by_blocks).find_map(|it| it.at_the_least_price(numbers, may_assume))
        })
    }

    /// The same question, where a counter that starts at `block * size` is that start plus the way from it. Then
    /// `size` shows as a stride. `None` if there is no such counter.
    fn by_blocks(&self, numbers: &mut Numbers) -> Option<Self> {
        let mut gaps = self.gaps.clone();
        for gap in &mut gaps {
            let mut atoms: Vec<Symbol> = numbers.atoms(gap).collect();
            atoms.sort_unstable();
            atoms.dedup();
            for atom in atoms {
                if let Some(Recipe::Counter(counting)) = numbers.recipe(atom)
                    && let Some(start) = counting.start.as_symbol()
                    && numbers.facts.depth(start) >= self.depth
                    && let Some(Recipe::Wrapped(unwrapped, _)) = numbers.recipe(start)
                {
                    // This adds a multiple of 2^32, which a gap may have.
                    let same = Sum::from(atom) - start + unwrapped;
                    *gap = numbers.substitute(gap, atom, &same)?;
                }
            }
        }
        (gaps != self.gaps).then(|| Self { gaps, ..self.clone() })
    }

    fn at_the_least_price(&self, numbers: &mut Numbers, may_assume: bool) -> Option<Answer> {
        let (for_free, priced) = self.attempt(numbers, &|_| false, may_assume);
        if for_free.is_some() || priced.is_empty() {
            return for_free;
        }
        let too_dear = self.defined(numbers, &|_| true).too_dear();
        let (best, mut paid) = self.attempt(numbers, &|symbol| !too_dear.contains(&symbol), may_assume);
        paid.retain(|symbol| !too_dear.contains(symbol));
        let mut best = best?;
        for spared in paid.clone().into_iter().rev().take(MOST_SPARED) {
            let may_pay = |symbol: Symbol| symbol != spared && paid.contains(&symbol);
            if let (Some(cheaper), _) = self.attempt(numbers, &may_pay, may_assume) {
                best = cheaper;
                paid.retain(|&symbol| symbol != spared);
            }
        }
        Some(best)
    }

    /// Also gives the symbols whose definitions have a price.
    fn attempt(
        &self,
        numbers: &mut Numbers,
        may_pay: &dyn Fn(Symbol) -> bool,
        may_assume: bool,
    ) -> (Option<Answer>, Vec<Symbol>) {
        let defined = self.defined(numbers, may_pay);
        let priced = defined.priced.iter().map(|(symbol, _)| *symbol).collect();
        let mut search = Search { question: self, defined, may_assume, has_gap: false, fuel: FUEL };
        (search.answer(), priced)
    }

    fn defined<'n>(&self, numbers: &'n mut Numbers, may_pay: &'n dyn Fn(Symbol) -> bool) -> Defined<'n> {
        let sums = [&self.gaps[..], &self.order].concat();
        Defined::new(numbers, (self.system.clone(), &sums), self.depth, may_pay)
    }
}

struct Search<'s> {
    question: &'s Question,
    defined: Defined<'s>,
    may_assume: bool,
    has_gap: bool,
    fuel: u32,
}

impl Search<'_> {
    fn answer(&mut self) -> Option<Answer> {
        let mut conditions = Vec::new();
        for gap in &self.question.gaps {
            conditions.push(self.does_not_wrap(gap)?);
        }
        conditions.extend(self.defined.priced.iter().filter_map(|(_, price)| price.clone()));
        let mut system = self.defined.system.clone();
        system.facts.extend_from_slice(&self.question.order);
        let apart = self.refute(&system, self.question.gaps.clone())?;
        if !conditions.iter().all(|it| self.defined.is_routine(it)) {
            return None;
        }
        let kind = if self.has_gap { PremiseKind::Gap } else { PremiseKind::Stride };
        let routine = Condition::all(conditions).into_parts().into_iter().map(|it| (it, PremiseKind::Stride));
        Some(routine.chain(apart.into_parts().into_iter().map(|it| (it, kind))).collect())
    }

    /// Indexes that differ by a multiple of 2^32 are the same on the machine.
    fn does_not_wrap(&mut self, gap: &Sum) -> Option<Condition> {
        let mut gaps = vec![gap.clone()];
        for Travel { earlier, later, most } in &self.question.cursors {
            let numbers = &mut *self.defined.numbers;
            for gap in std::mem::take(&mut gaps) {
                let gap = numbers.substitute(&gap, *earlier, &Sum::default())?;
                let (slope, rest) = numbers.split(&gap, *later)?;
                match most {
                    Some(most) => gaps.push(numbers.times(&slope, most)? + &rest),
                    // To wrap, such an index would have to be written billions of times.
                    None => _ = slope.as_constant().filter(|slope| slope.abs() <= SHORT_STEP)?,
                }
                gaps.push(rest);
            }
            gaps.dedup();
        }
        let conditions = gaps.iter().map(|gap| self.is_shorter(gap, &Sum::from(1 << 32)));
        conditions.collect::<Option<Vec<_>>>().map(Condition::all)
    }

    /// The condition that `-limit < sum < limit`.
    fn is_shorter(&mut self, sum: &Sum, limit: &Sum) -> Option<Condition> {
        let mut sides = Vec::new();
        for sign in [1, -1] {
            let goal = limit.clone() - 1 - sum.clone() * sign;
            if !self.defined.system.implies(self.defined.numbers, &goal) {
                sides.push(self.defined.condition_for(&goal)?);
            }
        }
        Some(Condition::all(sides))
    }

    /// The condition under which `system` has no solution that makes all of `open` zero.
    fn refute(&mut self, system: &System, mut open: Vec<Sum>) -> Option<Condition> {
        while let Some((position, parts)) = self.certain_split(system, &open) {
            open.splice(position..=position, parts);
        }
        let mut whole = system.clone();
        whole.equations.splice(0..0, open.iter().cloned());
        self.split_definitions(&mut whole);
        self.add_bit_facts(&mut whole);
        if whole.clone().has_no_solution(self.defined.numbers) {
            return Some(Condition::TRUE);
        }
        if !self.may_assume {
            return None;
        }
        match self.by_a_long_stride(system, &open) {
            Some(stride) if !self.defined.needs_a_zero(&stride) => Some(stride),
            stride => self.by_a_gap(&whole, &open).or(stride),
        }
    }

    /// The multipliers of what varies in `equation`, the smallest first.
    fn strides(&self, equation: &Sum) -> Vec<Monomial> {
        let numbers = &*self.defined.numbers;
        let mut strides = Vec::new();
        for Monomial { factors, coefficient } in numbers.monomials(equation) {
            let is_fixed = |factor: &Symbol| numbers.facts.depth(*factor) < self.question.depth;
            let fixed: Factors = factors.iter().copied().filter(is_fixed).collect();
            if fixed.len() < factors.len() {
                let coefficients = [1, coefficient.abs()];
                strides.extend(coefficients.map(|coefficient| Monomial { factors: fixed.clone(), coefficient }));
            }
        }
        strides.retain(|stride| !stride.factors.is_empty() || stride.coefficient > 1);
        strides.sort_by_key(|stride| (stride.factors.len(), stride.clone()));
        strides.dedup();
        strides
    }

    /// The stride as a sum, then the multiple of it in `equation`, and the rest.
    fn cut(&mut self, equation: &Sum, stride: &Monomial) -> (Sum, [Sum; 2]) {
        let (mut multiple, mut rest) = self.defined.numbers.divide(equation, stride);
        if stride.factors.is_empty() {
            let nearest = (rest.constant + stride.coefficient / 2).div_euclid(stride.coefficient);
            multiple.constant += nearest;
            rest.constant -= nearest * stride.coefficient;
        }
        (self.defined.numbers.term(stride.clone()), [multiple, rest])
    }

    /// One of `equations` that the facts split in two.
    fn certain_split(&mut self, system: &System, equations: &[Sum]) -> Option<(usize, [Sum; 2])> {
        for (position, equation) in equations.iter().enumerate() {
            for stride in self.strides(equation) {
                let (length, parts) = self.cut(equation, &stride);
                let is_short = |sign: i128| length.clone() - 1 - parts[1].clone() * sign;
                if [1, -1].into_iter().all(|sign| system.implies(self.defined.numbers, &is_short(sign)))
                    || self.is_shorter(&parts[1], &length) == Some(Condition::TRUE)
                {
                    return Some((position, parts));
                }
            }
        }
        None
    }

    /// Two divisions with one remainder, as in `(i + shift) % n`, give an equation with a stride of its own.
    fn split_definitions(&mut self, system: &mut System) {
        let has_product = |numbers: &Numbers, sum: &Sum| numbers.atoms(sum).count() > sum.terms.len();
        let mut open = system.equations.clone();
        while open.iter().any(|equation| has_product(self.defined.numbers, equation)) {
            let numbers = &mut *self.defined.numbers;
            let mut solved = open.iter().enumerate();
            let Some((position, (atom, value))) = solved.find_map(|(at, it)| Some((at, solution(numbers, it)?))) else {
                return;
            };
            open.remove(position);
            let (changed, same): (Vec<Sum>, Vec<Sum>) =
                open.into_iter().partition(|equation| numbers.atoms(equation).any(|other| other == atom));
            let mut changed: Vec<Sum> = changed.iter().filter_map(|it| numbers.substitute(it, atom, &value)).collect();
            while let Some((position, parts)) = self.certain_split(&self.defined.system.clone(), &changed) {
                system.equations.extend_from_slice(&parts);
                changed.splice(position..=position, parts);
            }
            open = [same, changed].concat();
        }
    }

    /// `x ^ k` undoes itself. Where `x & k` is 0, it equals `x | k` and `x + k`.
    fn add_bit_facts(&mut self, system: &mut System) {
        let numbers = &mut *self.defined.numbers;
        let mut symbols: Vec<Symbol> = self.defined.order.keys().copied().collect();
        symbols.sort_unstable();
        // Each is an input, a mask and a result.
        let mut flips: Vec<(Sum, Sum, Sum)> = Vec::new();
        for symbol in symbols {
            let Some(Recipe::Binary(op, left, right, scalar)) = numbers.recipe(symbol).cloned() else { continue };
            let is_sum = op == BinaryOp::BitAnd && system.implies_zero(numbers, &symbol.into());
            if op != BinaryOp::BitXor && !is_sum {
                continue;
            }
            let mut operands = [&left, &right].map(|operand| numbers.wrapped(operand.clone(), scalar));
            operands.sort_by_key(|operand| numbers.depth_of(operand));
            let [mask, input] = operands;
            let result = if is_sum { input.clone() + &mask } else { symbol.into() };
            for op in [BinaryOp::BitXor, BinaryOp::BitOr].into_iter().filter(|_| is_sum) {
                for (first, second) in [(&left, &right), (&right, &left)] {
                    let same =
                        numbers.named(Recipe::Binary(op, first.clone(), second.clone(), scalar), range_of(scalar));
                    system.equations.extend(self.defined.order.contains_key(&same).then(|| result.clone() - same));
                }
            }
            flips.push((input, mask, result));
        }
        for (position, (input, mask, result)) in flips.iter().enumerate() {
            for (other_input, _, other_result) in flips[..position].iter().filter(|(_, other, _)| other == mask) {
                let alike = [input.clone() - other_input, result.clone() - other_result];
                let crossed = [input.clone() - other_result, result.clone() - other_input];
                for pair in [alike, crossed] {
                    if pair.iter().any(|difference| system.implies_zero(numbers, difference)) {
                        system.equations.extend(pair);
                    }
                }
            }
        }
    }

    /// Leaves it to the call that a stride is longer than the rest of an index.
    fn by_a_long_stride(&mut self, system: &System, open: &[Sum]) -> Option<Condition> {
        let mut choices = Vec::new();
        for (position, equation) in open.iter().enumerate() {
            for stride in self.strides(equation) {
                self.fuel = self.fuel.checked_sub(1)?;
                let (length, parts) = self.cut(equation, &stride);
                let signed = [1, -1].map(|sign| self.is_shorter(&parts[1], &(length.clone() * sign)));
                let steps = if stride.factors.is_empty() { LONG_ROW } else { LONG_LOOP };
                let signed: Vec<Condition> =
                    signed.into_iter().flatten().filter(|it| self.defined.is_plausible(it, steps)).collect();
                let Some(is_long) = Condition::any(signed) else { continue };
                let mut split = open.to_vec();
                split.splice(position..=position, parts);
                choices.extend(self.refute(system, split).map(|rest| Condition::all([is_long, rest])));
            }
        }
        Condition::any(choices)
    }

    /// Leaves it to the call that one range of elements ends before the other starts, or that the two are in step.
    fn by_a_gap(&mut self, system: &System, open: &[Sum]) -> Option<Condition> {
        let mut choices = Vec::new();
        for equation in open {
            let sides = [1, -1].map(|sign| self.defined.condition_for(&(equation.clone() * sign - 1)));
            for side in sides.into_iter().flatten() {
                if self.defined.is_plausible(&side, LONG_LOOP) && !self.is_a_recurrence(&side) {
                    choices.push(side);
                }
            }
            if choices.is_empty() {
                continue;
            }
            let numbers = &mut *self.defined.numbers;
            let mut offset = equation.clone();
            offset.terms.retain(|(symbol, _)| numbers.is_evaluable(*symbol));
            if !offset.terms.is_empty() && system.with_equation(offset.clone()).has_no_solution(numbers) {
                let is_zero = Condition::all([offset.clone(), offset * -1].map(Condition::NotNegative));
                choices.extend(self.defined.allows(&is_zero, LONG_LOOP).then_some(is_zero));
            }
        }
        self.has_gap |= !choices.is_empty();
        Condition::any(choices)
    }

    /// A loop such as `for (i = lag; i < xs.length; i++) xs[i] += xs[i - lag]` is meant to read what it wrote.
    fn is_a_recurrence(&self, condition: &Condition) -> bool {
        let numbers = &*self.defined.numbers;
        let Some(Recipe::Counter(counting)) = numbers.recipe(self.question.counter) else { return false };
        let is_length = |atom: Symbol| match numbers.recipe(atom) {
            Some(Recipe::Wrapped(sum, _)) => numbers.atoms(sum).any(|it| numbers.is_length(it)),
            _ => numbers.is_length(atom),
        };
        let is_lag = |atom: Symbol| !is_length(atom) && numbers.atoms(&counting.start).any(|it| it == atom);
        condition.sums().iter().any(|sum| numbers.atoms(sum).any(is_length) && numbers.atoms(sum).any(is_lag))
    }
}
