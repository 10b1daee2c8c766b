//! Shows that equations and inequalities have no solution in whole numbers.
//!
//! Equations are solved where a coefficient is 1. Then Fourier-Motzkin elimination removes one symbol after another,
//! and rounds each new inequality as whole numbers allow. "No" only means "not shown".

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::facts::{Interval, UNBOUNDED};
use super::operations::Numbers;
use super::sum::{Sum, Symbol};

const MOST_ROWS: usize = 300;
const LARGEST_COEFFICIENT: i128 = 1 << 36;

/// Each `!=` doubles the work.
const MOST_INEQUATIONS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct System {
    /// Each is zero.
    pub equations: Vec<Sum>,
    /// None is negative.
    pub facts: Vec<Sum>,
    /// None is zero.
    pub inequations: Vec<Sum>,
}

impl System {
    pub fn with_fact(&self, fact: Sum) -> Self {
        let mut system = self.clone();
        system.facts.push(fact);
        system
    }

    pub fn with_equation(&self, equation: Sum) -> Self {
        let mut system = self.clone();
        system.equations.push(equation);
        system
    }

    /// Whether `goal` is never negative. It leaves the inequations aside.
    pub fn implies(&self, numbers: &mut Numbers, goal: &Sum) -> bool {
        if numbers.facts.least_of(goal) >= 0 {
            return true;
        }
        let mut opposite = self.with_fact(goal.clone() * -1 - 1);
        opposite.inequations.clear();
        opposite.has_no_solution(numbers)
    }

    pub fn implies_zero(&self, numbers: &mut Numbers, sum: &Sum) -> bool {
        self.implies(numbers, sum) && self.implies(numbers, &(sum.clone() * -1))
    }

    pub fn has_no_solution(mut self, numbers: &mut Numbers) -> bool {
        self.add_intervals(numbers);
        if self.solve_equations(numbers).is_none() {
            return true;
        }
        self.inequations.truncate(MOST_INEQUATIONS);
        has_no_solution_either_way(numbers, &mut self.facts, &self.inequations)
    }

    /// A symbol that an equation replaces must leave its interval behind.
    fn add_intervals(&mut self, numbers: &Numbers) {
        let mut symbols: Vec<Symbol> = self.equations.iter().flat_map(|equation| numbers.atoms(equation)).collect();
        symbols.sort_unstable();
        symbols.dedup();
        for symbol in symbols {
            let Interval { low, high } = numbers.facts.interval(symbol);
            self.facts.extend((low > -UNBOUNDED).then(|| Sum::from(symbol) - low));
            self.facts.extend((high < UNBOUNDED).then(|| Sum::from(high) - symbol));
        }
    }

    /// Leaves no equation. `None` if one cannot hold.
    fn solve_equations(&mut self, numbers: &mut Numbers) -> Option<()> {
        loop {
            for equation in &mut self.equations {
                *equation = in_lowest_terms(equation)?;
            }
            let mut solved = self.equations.iter().enumerate();
            let Some((position, (atom, value))) = solved.find_map(|(at, it)| Some((at, solution(numbers, it)?))) else {
                break;
            };
            self.equations.remove(position);
            for sums in [&mut self.equations, &mut self.facts, &mut self.inequations] {
                *sums = sums.iter().filter_map(|sum| numbers.substitute(sum, atom, &value)).collect();
            }
        }
        for equation in self.equations.drain(..) {
            self.facts.extend([equation.clone(), equation * -1]);
        }
        Some(())
    }
}

/// The newest atom that `equation` gives a value for, with that value.
pub(super) fn solution(numbers: &Numbers, equation: &Sum) -> Option<(Symbol, Sum)> {
    let stands_alone = |symbol: Symbol| numbers.atoms(equation).filter(|&atom| atom == symbol).count() == 1;
    let units = equation.terms.iter().filter(|&&(symbol, coefficient)| coefficient.abs() == 1 && stands_alone(symbol));
    let &(atom, sign) = units.max_by_key(|&&(symbol, _)| (numbers.facts.depth(symbol), symbol))?;
    Some((atom, Sum::from(atom) - equation.clone() * sign))
}

/// `None` when no whole numbers make it zero.
fn in_lowest_terms(equation: &Sum) -> Option<Sum> {
    let divisor = equation.terms.iter().fold(0, |divisor, (_, coefficient)| gcd(divisor, *coefficient));
    if divisor == 0 {
        return (equation.constant == 0).then(Sum::default);
    }
    let terms = equation.terms.iter().map(|&(symbol, coefficient)| (symbol, coefficient / divisor)).collect();
    (equation.constant % divisor == 0).then_some(Sum { terms, constant: equation.constant / divisor })
}

const fn gcd(left: i128, right: i128) -> i128 {
    let (mut left, mut right) = (left.unsigned_abs() as u64, right.unsigned_abs() as u64);
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left as i128
}

fn has_no_solution_either_way(numbers: &Numbers, facts: &mut Vec<Sum>, inequations: &[Sum]) -> bool {
    if Tableau::of(numbers, facts).and_then(Tableau::eliminate_all).is_none() {
        return true;
    }
    let Some((first, others)) = inequations.split_first() else { return false };
    [1, -1].into_iter().all(|sign| {
        facts.push(first.clone() * sign - 1);
        let has_no_solution = has_no_solution_either_way(numbers, facts, others);
        facts.pop();
        has_no_solution
    })
}

type Coefficients = SmallVec<[i64; 16]>;

/// Inequalities over numbered columns. Each method gives `None` when it meets a contradiction.
struct Tableau {
    intervals: Vec<Interval>,
    /// The least constant that is known for each list of coefficients.
    rows: FxHashMap<Coefficients, i128>,
}

impl Tableau {
    fn of(numbers: &Numbers, facts: &[Sum]) -> Option<Self> {
        let mut columns: Vec<Symbol> = facts.iter().flat_map(|fact| fact.terms.iter().map(|term| term.0)).collect();
        columns.sort_unstable();
        columns.dedup();
        let intervals = columns.iter().map(|&symbol| numbers.facts.interval(symbol)).collect();
        let mut tableau = Self { intervals, rows: FxHashMap::default() };
        for fact in facts {
            tableau.add(columns.iter().map(|&symbol| fact.coefficient(symbol)).collect(), fact.constant)?;
        }
        Some(tableau)
    }

    fn add(&mut self, coefficients: SmallVec<[i128; 16]>, constant: i128) -> Option<()> {
        if coefficients.iter().any(|it| it.abs() > LARGEST_COEFFICIENT) || constant.abs() >= UNBOUNDED {
            return Some(());
        }
        let divisor = coefficients.iter().fold(0, |divisor, &coefficient| gcd(divisor, coefficient));
        if divisor == 0 {
            return (constant >= 0).then_some(());
        }
        let row: Coefficients = coefficients.iter().map(|&it| it as i64 / divisor as i64).collect();
        let constant = constant.div_euclid(divisor);
        let mut used = row.iter().enumerate().filter(|(_, coefficient)| **coefficient != 0);
        if let (Some((column, &sign)), None) = (used.next(), used.next()) {
            let interval = &mut self.intervals[column];
            if sign > 0 {
                interval.low = interval.low.max(-constant);
            } else {
                interval.high = interval.high.min(constant);
            }
            return (interval.low <= interval.high).then_some(());
        }
        if !self.follows_from_intervals(&row, constant) {
            let least = self.rows.entry(row).or_insert(constant);
            *least = constant.min(*least);
        }
        Some(())
    }

    fn follows_from_intervals(&self, row: &[i64], constant: i128) -> bool {
        let terms = row.iter().zip(&self.intervals).map(|(&coefficient, interval)| interval.least(coefficient.into()));
        terms.fold(constant, i128::saturating_add) >= 0
    }

    fn eliminate_all(mut self) -> Option<()> {
        while self.rows.len() <= MOST_ROWS
            && let Some(column) = self.cheapest_column()
        {
            self.eliminate(column)?;
        }
        Some(())
    }

    /// A column with coefficients of 1 comes first, since its elimination loses nothing.
    fn cheapest_column(&self) -> Option<usize> {
        let cost = |column: usize| {
            let (mut lower, mut upper, mut is_lossy) = (0, 0, false);
            for row in self.rows.keys() {
                lower += usize::from(row[column] > 0);
                upper += usize::from(row[column] < 0);
                is_lossy |= row[column].abs() > 1;
            }
            (lower + upper > 0).then_some((is_lossy, lower * upper, column))
        };
        (0..self.intervals.len()).filter_map(cost).min().map(|(.., column)| column)
    }

    fn eliminate(&mut self, column: usize) -> Option<()> {
        let mut bounds: Vec<(Coefficients, i128)> = self.rows.extract_if(|row, _| row[column] != 0).collect();
        let Interval { low, high } = self.intervals[column];
        for (sign, constant) in [(1, -low), (-1, high)] {
            let mut row: Coefficients = smallvec![0; self.intervals.len()];
            row[column] = sign;
            bounds.extend((constant < UNBOUNDED).then_some((row, constant)));
        }
        for (lower, lower_constant) in bounds.iter().filter(|(row, _)| row[column] > 0) {
            for (upper, upper_constant) in bounds.iter().filter(|(row, _)| row[column] < 0) {
                let (of_lower, of_upper) = (i128::from(-upper[column]), i128::from(lower[column]));
                let row = lower.iter().zip(upper).map(|(&a, &b)| i128::from(a) * of_lower + i128::from(b) * of_upper);
                self.add(row.collect(), lower_constant * of_lower + upper_constant * of_upper)?;
            }
        }
        Some(())
    }
}
