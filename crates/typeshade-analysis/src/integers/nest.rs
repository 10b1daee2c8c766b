//! Questions about the indexes in one nest of loops.

use rustc_hash::FxHashMap;
use typeshade_ir::{Expr, Function, LocalId, Loop, Node, Root, Stmt, StmtKind};

use super::conditions::Premise;
use super::meeting::{Answer, Question, Travel};
use super::operations::{Counting, Numbers, Recipe};
use super::products::Monomial;
use super::record::{Record, Site};
use super::sum::{Sum, Symbol};
use super::system::System;
use super::walker::{Code, Walker};

/// What is true from before a nest until it ends.
#[derive(Clone, Debug)]
pub enum Given {
    Value(LocalId, Expr),
    Holds(Expr),
}

/// A variable that a nest only adds to.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    pub variable: LocalId,
    /// `None` when it moves in an inner loop.
    pub most_in_iteration: Option<u32>,
}

/// Where an index stands in relation to the iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// It is the counter of the one loop.
    Counter,
    /// It is the number of the iteration, counted from 0 through all the loops.
    Number,
    Elsewhere,
}

/// It knows loops and accesses by their addresses, so the code must stay in place.
pub struct Nest<'a> {
    function: &'a Function,
    numbers: Numbers,
    record: Record,
    cursors: Vec<Cursor>,
    /// For a symbol and the depth of a loop, the symbol in a later iteration of that loop.
    later: FxHashMap<(Symbol, u32), Symbol>,
    answers: FxHashMap<[Vec<Sum>; 3], Option<Answer>>,
}

impl<'a> Nest<'a> {
    /// `stmt` is the outermost loop.
    pub fn of(code: Code<'a>, givens: &'a [Given], cursors: &[Cursor], stmt: &'a Stmt) -> Self {
        let mut record = Record::default();
        record.cursors = cursors.iter().map(|cursor| cursor.variable).collect();
        code.effects.writes(Node::Stmt(stmt), &mut |write| _ = record.varying.insert(write.root));
        stmt.walk(&mut |node| {
            if let Node::Stmt(Stmt { kind: StmtKind::Let { local, .. }, .. }) = node {
                record.varying.insert(Root::Local(*local));
            }
        });
        let mut walker = Walker::new(code, Some(record));
        for given in givens {
            match given {
                Given::Value(local, value) => walker.give(*local, value),
                Given::Holds(condition) => walker.presume(condition),
            }
        }
        walker.block(std::slice::from_ref(stmt));
        let (numbers, record) = walker.into_record();
        let (later, answers) = Default::default();
        Self { function: code.function, numbers, record, cursors: cursors.to_vec(), later, answers }
    }

    fn site(&self, access: &Expr) -> Option<&Site> {
        self.record.sites.get(&std::ptr::from_ref(access))
    }

    fn counter(&self, looped: &Loop) -> Option<(Symbol, Counting)> {
        let counter = *self.record.counters.get(&std::ptr::from_ref(looped))?;
        let Some(Recipe::Counter(counting)) = self.numbers.recipe(counter) else { return None };
        Some((counter, Counting::clone(counting)))
    }

    /// What must hold so that `first`, in one iteration of `looped`, never meets `second` in a later one. The loops
    /// around `looped` stand still. `None` when they may meet.
    pub fn apart(&mut self, looped: &Loop, first: &Expr, second: &Expr) -> Option<Vec<Premise>> {
        let (counter, counting) = self.counter(looped)?;
        let (first, second) = (self.site(first)?.clone(), self.site(second)?.clone());
        let depth = self.numbers.facts.depth(counter);
        let pairs = first.coordinates.iter().zip(&second.coordinates);
        let gaps: Vec<Sum> = pairs.map(|(earlier, later)| earlier.clone() - self.later_sum(later, depth)).collect();
        let mut system = first.system;
        system.facts.extend(second.system.facts.iter().map(|fact| self.later_sum(fact, depth)));
        system.inequations.extend(second.system.inequations.iter().map(|it| self.later_sum(it, depth)));
        let mut order = vec![(Sum::from(self.later_symbol(counter, depth)) - counter) * counting.step.signum() - 1];
        let mut cursors = Vec::new();
        // A counter that may wrap does not tell which iteration is the later.
        let pairs = first.cursors.iter().zip(&second.cursors).zip(self.cursors.clone());
        for ((earlier, later), cursor) in pairs.filter(|_| !counting.ends_by_equality) {
            let later = self.later_symbol(later.base, depth);
            if self.numbers.facts.depth(earlier.base) >= depth {
                order.push(Sum::from(later) - &earlier.reached);
                let trips =
                    counting.last.as_ref().map(|last| (last.clone() - &counting.start) * counting.step.signum() + 1);
                let most = trips.zip(cursor.most_in_iteration).map(|(trips, most)| trips * most.into());
                cursors.push(Travel { earlier: earlier.base, later, most });
            }
        }
        self.keep_relevant(&mut system, [&gaps[..], &order].concat());

        let key = [[&gaps[..], &order].concat(), system.facts.clone(), system.inequations.clone()];
        let question = Question { gaps, system, order, depth, counter, cursors };
        let answer = self.answers.entry(key).or_insert_with(|| question.answer(&mut self.numbers)).as_ref()?;
        answer.iter().map(|(condition, kind)| self.numbers.premise(condition, *kind, self.function)).collect()
    }

    /// Leaves out the facts that share no symbol with `sums`, not even by way of other facts.
    fn keep_relevant(&self, system: &mut System, sums: Vec<Sum>) {
        let mut wanted: Vec<Symbol> = Vec::new();
        sums.iter().for_each(|sum| self.numbers.add_origins(sum, &mut wanted));
        let is_relevant = |sum: &Sum, wanted: &[Symbol]| {
            let mut own = Vec::new();
            self.numbers.add_origins(sum, &mut own);
            own.iter().any(|symbol| wanted.contains(symbol))
        };
        loop {
            let before = wanted.len();
            for sum in system.facts.iter().chain(&system.inequations) {
                if is_relevant(sum, &wanted) {
                    self.numbers.add_origins(sum, &mut wanted);
                }
            }
            if wanted.len() == before {
                break;
            }
        }
        for sums in [&mut system.facts, &mut system.inequations] {
            let mut kept: Vec<Sum> = Vec::new();
            for sum in sums.drain(..) {
                if is_relevant(&sum, &wanted) && !kept.contains(&sum) {
                    kept.push(sum);
                }
            }
            *sums = kept;
        }
    }

    fn later_sum(&mut self, sum: &Sum, depth: u32) -> Sum {
        let mut later = Sum::from(sum.constant);
        for Monomial { factors, coefficient } in self.numbers.monomials(sum).into_iter().take(sum.terms.len()) {
            let factors = factors.into_iter().map(|factor| self.later_symbol(factor, depth)).collect();
            later = later + self.numbers.term(Monomial { factors, coefficient });
        }
        later
    }

    fn later_symbol(&mut self, symbol: Symbol, depth: u32) -> Symbol {
        let (own_depth, interval) = (self.numbers.facts.depth(symbol), self.numbers.facts.interval(symbol));
        if own_depth < depth {
            return symbol;
        }
        if let Some(&later) = self.later.get(&(symbol, depth)) {
            return later;
        }
        let recipe = self.numbers.recipe(symbol).cloned();
        let later = match moved_recipe(recipe, &mut |sum| self.later_sum(sum, depth)) {
            Some(Recipe::Counter(counting)) => self.numbers.counter(*counting, own_depth),
            Some(recipe) => self.numbers.named(recipe, interval),
            None => self.numbers.fresh(interval, own_depth),
        };
        self.later.insert((symbol, depth), later);
        later
    }

    /// Whether the index of `read` is the one that `write` had one iteration of `looped` before, and that is a step
    /// of 1 away. Gives what `write`'s index is in the first iteration, as a `u32`, and that step.
    pub fn follows(&mut self, looped: &Loop, write: &Expr, read: &Expr) -> Option<(Expr, i64)> {
        let (counter, counting) = self.counter(looped)?;
        let (write, read) = (self.site(write)?.coordinates[0].clone(), self.site(read)?.coordinates[0].clone());
        let (slope, rest) = self.numbers.split(&write, counter)?;
        let step = slope.as_constant()? * counting.step;
        if step.abs() != 1 || write - read != step.into() {
            return None;
        }
        let first = counting.start * slope.constant + rest;
        let is_evaluable = self.numbers.atoms(&first).all(|atom| self.numbers.is_evaluable(atom));
        Some((self.numbers.wrapping_expr(&first, typeshade_ir::Scalar::U32).filter(|_| is_evaluable)?, step as i64))
    }

    /// `loops` are perfectly nested, the outermost first.
    pub fn position(&mut self, loops: &[&Loop], access: &Expr) -> Position {
        let Some([index]) = self.site(access).map(|site| &site.coordinates[..]) else { return Position::Elsewhere };
        let index = index.clone();
        match loops {
            [only] if self.counter(only).is_some_and(|(counter, _)| index == counter.into()) => Position::Counter,
            _ if self.number(loops) == Some(index) => Position::Number,
            _ => Position::Elsewhere,
        }
    }

    fn number(&mut self, loops: &[&Loop]) -> Option<Sum> {
        let mut number = Sum::default();
        for looped in loops {
            let (counter, counting) = self.counter(looped).filter(|(_, counting)| counting.step == 1)?;
            let count = counting.last? + 1 - &counting.start;
            number = self.numbers.times(&number, &count)? + counter - counting.start;
        }
        Some(number)
    }
}

fn moved_recipe(recipe: Option<Recipe>, moved: &mut dyn FnMut(&Sum) -> Sum) -> Option<Recipe> {
    Some(match recipe? {
        Recipe::Wrapped(sum, scalar) => Recipe::Wrapped(moved(&sum), scalar),
        Recipe::Binary(op, left, right, scalar) => Recipe::Binary(op, moved(&left), moved(&right), scalar),
        Recipe::Counter(counting) => {
            let (start, last) = (moved(&counting.start), counting.last.as_ref().map(moved));
            Recipe::Counter(Box::new(Counting { start, last, ..*counting }))
        }
        _ => return None,
    })
}
