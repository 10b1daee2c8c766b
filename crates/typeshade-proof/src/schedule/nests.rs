//! Makes levels of the inner loops that are parallel too, so that a GPU gets an iteration for each cell.
//!
//! The iterations of the levels so far are independent. So the statements before an inner loop, that loop, and the
//! statements after it may each run for all of them in turn, as steps of their own.

use typeshade_analysis::integers::{Premise, PremiseKind};
use typeshade_analysis::schedule::{Level, Range, Step, counter_at};
use typeshade_ir::build::{Operand, literal, not, stmt, when};
use typeshade_ir::{BinaryOp, Block, Expr, Literal, LocalId, LocalKind, Loop, Node, OrderedSet, Stmt, StmtKind, Type};

use super::Scheduler;
use super::counting::{Counted, as_stmt};
use super::parallel::Roles;
use super::variables::first_read;
use crate::code;
use crate::context::Resource;
use typeshade_analysis::schedule::cells;

/// A loop of no more, such as one over the channels of a pixel, stays inside its invocation.
pub const FEW_ITERATIONS: i64 = 4;

/// A loop that is spread over lanes gets about this many in all. More would not fill a GPU any better.
const MOST_LANES: u32 = 1 << 22;

/// An inner loop whose iterations are independent.
struct Inner {
    /// Its range reads only the outer counters, and what is known before the nest.
    counted: Counted,
    is_rectangle: bool,
    /// Whether each cell has an element to itself, so that there are no more cells than an array can hold.
    is_bounded: bool,
}

pub fn nest_stmt(levels: &[Level], body: Block) -> Block {
    levels.iter().rev().fold(body, |body, level| vec![as_stmt(level, body)])
}

/// The first `count` loops of a nest in which each is the last statement of the one before.
pub fn loops_of(nest: &Block, count: usize) -> Vec<&Loop> {
    fn last_loop(block: &Block) -> Option<&Loop> {
        code::as_loop(block.last()?)
    }
    std::iter::successors(last_loop(nest), |looped| last_loop(&looped.body)).take(count).collect()
}

impl Scheduler<'_> {
    /// The steps for `body` over `levels`. `None` when they cannot keep the order of a float reduction.
    pub(super) fn nest(&mut self, levels: Vec<Level>, body: Block, roles: &Roles) -> Option<Vec<Step>> {
        self.deeper(&levels, &body, roles).or_else(|| self.cell(levels, body, None, roles))
    }

    fn deeper(&mut self, levels: &[Level], body: &Block, roles: &Roles) -> Option<Vec<Step>> {
        roles.allowed?;
        let mut body = body.clone();
        while let Some(Stmt { kind: StmtKind::If { condition, then, otherwise }, origin }) = body.last().cloned()
            && otherwise.is_empty()
            && then.iter().any(Stmt::holds_loop)
        {
            body.pop();
            body.push(when(not(condition), [stmt(StmtKind::Continue)]).located(origin));
            body.extend(then);
        }
        for (position, looped) in body.iter().enumerate().filter_map(|(at, it)| Some((at, code::as_loop(it)?))) {
            let (before, after) = (&body[..position], &body[position + 1..]);
            let is_short = self.constant_count(looped).is_some_and(|count| count <= FEW_ITERATIONS);
            // A short loop is worth a level when a long one is inside it.
            let own = (!is_short || looped.body.iter().any(Stmt::holds_loop)).then(|| looped.clone());
            for candidate in own.into_iter().chain(self.interchanges(looped)) {
                if let Some(inner) = self.inner(levels, [before, after], &candidate, roles)
                    && let Some(steps) = self.split(levels, [before, after], inner, roles)
                {
                    return Some(steps);
                }
            }
        }
        None
    }

    fn inner(
        &mut self,
        levels: &[Level],
        [before, after]: [&[Stmt]; 2],
        looped: &Loop,
        roles: &Roles,
    ) -> Option<Inner> {
        let mut counted = self.closed_form(looped).filter(|counted| !code::breaks(&counted.body))?;
        let before = [before, &counted.before].concat();
        let mut has_effect = false;
        for variable in code::written_outside(self.effects, &counted.body) {
            if self.resource(variable).is_some() || roles.variables().any(|shared| shared == variable) {
                has_effect = true;
                continue;
            }
            let is_scratch = first_read(self.effects, &counted.body, variable).is_none()
                && first_read(self.effects, after, variable).is_none();
            is_scratch.then(|| self.make_private(&mut counted.body, variable))?;
        }
        has_effect.then_some(())?;

        let mut varying = &code::varying(self.effects, &before) | &roles.written;
        varying.extend(roles.variables());
        let mut is_rectangle = true;
        let range = &mut counted.level.range;
        for value in
            [&mut range.start, &mut range.bound].into_iter().chain(counted.premises.iter_mut().map(|it| &mut it.holds))
        {
            *value = self.written_out(value, &before);
            (self.is_steady(value, &varying) && self.is_known(Node::Expr(value))).then_some(())?;
            is_rectangle &= !levels.iter().any(|level| value.mentions(level.range.counter));
        }
        if !is_rectangle && !counted.premises.is_empty() {
            return None;
        }

        let nest = nest_stmt(levels, [before, vec![as_stmt(&counted.level, counted.body.clone())]].concat());
        let loops = loops_of(&nest, levels.len() + 1);
        let looped = *loops.last()?;
        let accesses = self.accesses(&looped.body);
        let is_scattered = |array: LocalId| roles.scatters.iter().any(|scatter| scatter.array == array);
        let stored: OrderedSet<LocalId> =
            accesses.iter().filter(|it| it.is_write && !is_scattered(it.array)).map(|it| it.array).collect();
        let (premises, is_bounded) = self.with_nest(&nest[0], &roles.cursors, |nest| {
            let premises: Vec<Vec<Premise>> =
                stored.iter().map(|&it| self.owned(nest, looped, it, &accesses).ok()).collect::<Option<_>>()?;
            let mut is_own = |site: &Expr| loops.iter().all(|it| nest.apart(it, site, site).is_some());
            // A cursor gives an element only to the cells that take one.
            let stores = !stored.is_empty() && roles.cursors.is_empty();
            Some((
                premises.concat(),
                stores || accesses.iter().filter(|it| !it.is_write).filter_map(|it| it.site).any(&mut is_own),
            ))
        })?;
        let is_allowed = |it: &Premise| Some(it.kind) <= roles.allowed && self.is_known(Node::Expr(&it.holds));
        premises.iter().all(is_allowed).then_some(())?;
        let is_single = is_rectangle.then(|| counted.level.range.count().op(BinaryOp::LessEqual, 1));
        let if_needed = |it: Premise| Premise {
            holds: is_single.iter().fold(it.holds, |holds, it| it.op(BinaryOp::Or, holds)),
            ..it
        };
        counted.premises.extend(premises.into_iter().map(if_needed));
        Some(Inner { counted, is_rectangle, is_bounded })
    }

    fn split(
        &mut self,
        levels: &[Level],
        [before, after]: [&[Stmt]; 2],
        inner: Inner,
        roles: &Roles,
    ) -> Option<Vec<Step>> {
        let Inner { counted: Counted { before: own, level, body, premises }, is_rectangle, is_bounded } = inner;
        let before = [before, &own].concat();
        let [first, middle, last] =
            [&before[..], &body, after].map(|part| &code::used(self.effects, part) & &self.in_order(roles));
        if !first.is_disjoint(&middle) || !first.is_disjoint(&last) || !middle.is_disjoint(&last) {
            return None;
        }
        let after: &[Stmt] = if self.has_effect(after, &before) { after } else { &[] };
        let cut = self.cut(levels, before, [&body, after], roles)?;
        let is_empty = cells(levels).equals(literal(Literal::F64(0.0)));
        let if_any = |it: Premise| Step::Assume(Premise { holds: (&is_empty).op(BinaryOp::Or, it.holds), ..it });
        let mut steps: Vec<Step> = premises.into_iter().map(if_any).chain(cut.scratch).collect();
        if self.has_effect(&cut.first, &[]) {
            steps.extend(self.cell(levels.to_vec(), cut.first, None, roles)?);
        }

        let [for_cells, for_rest] = cut.prologues;
        let (all, cell) = ([levels, std::slice::from_ref(&level)].concat(), [&for_cells[..], &body].concat());
        let adds = middle.iter().any(|&it| self.resource(it) == Some(Resource::Collection));
        steps.extend(match (is_rectangle, is_bounded || adds) {
            (true, true) => self.nest(all, cell, roles)?,
            (true, false) if let Some(steps) = self.deeper(&all, &cell, roles) => steps,
            _ if adds => return None,
            _ => self.lanes(levels, (for_cells, level, body), !middle.is_empty(), roles)?,
        });
        if !after.is_empty() {
            steps.extend(self.nest(levels.to_vec(), [&for_rest[..], after].concat(), roles)?);
        }
        Some(steps)
    }

    /// Whether `code` writes anything but its own variables and those that `earlier` declares.
    fn has_effect(&self, code: &[Stmt], earlier: &[Stmt]) -> bool {
        !code::written_outside(self.effects, code).is_subset(&code::declared(earlier))
    }

    /// What must see the iterations in their order.
    fn in_order(&self, roles: &Roles) -> OrderedSet<LocalId> {
        let is_exact = |it: &LocalId| {
            roles.reducers.iter().any(|own| own.variable == *it && !own.how.rounds(&self.function[*it].ty))
        };
        let staged = roles.scatters.iter().filter(|it| !it.is_direct()).map(|it| it.array);
        roles.variables().filter(|it| !is_exact(it)).chain(roles.appends.iter().copied()).chain(staged).collect()
    }

    /// Shares an inner loop among lanes. Any number of them is right, so its range may differ from row to row.
    fn lanes(
        &mut self,
        levels: &[Level],
        (mut cell, Level { range, header }, body): (Block, Level, Block),
        keeps_order: bool,
        roles: &Roles,
    ) -> Option<Vec<Step>> {
        let mut counts = vec![range.count()];
        for Range { counter, start, step, .. } in levels.iter().rev().map(|level| &level.range) {
            let outer = &levels.iter().find(|level| level.range.counter == *counter)?.range;
            let last = counter_at(start, *step, &outer.count().op(BinaryOp::Subtract, 1));
            for count in std::mem::take(&mut counts) {
                let ends = if count.mentions(*counter) { &[start, &last][..] } else { &[start] };
                for end in ends {
                    counts.push(count.clone());
                    counts.last_mut().into_iter().for_each(|count| code::replace_in(count, *counter, end));
                }
            }
        }
        let mut declarations = Block::new();
        let counts: Vec<Expr> = counts.into_iter().map(|count| self.hold("count", count, &mut declarations)).collect();
        let rows = levels.iter().map(|level| level.range.count()).reduce(Operand::times)?;
        let longest = counts.iter().cloned().reduce(Operand::at_least)?;
        let lanes = self.hold(
            "lanes",
            longest.at_most(MOST_LANES.op(BinaryOp::Divide, rows.at_least(1))).at_least(1),
            &mut declarations,
        );
        let total = counts.iter().map(|count| count.clone().convert(Type::F64)).reduce(Operand::plus)?;
        let width = cells(levels).times(total).over(literal(Literal::F64(counts.len() as f64)));

        let (lane, trip) =
            (self.local("lane", Type::U32, LocalKind::Let), self.local("trip", Type::U32, LocalKind::Let));
        let count = self.hold("count", range.count(), &mut cell);
        let (first, end, step) = if keeps_order {
            let share = self.hold(
                "share",
                (&count).over(&lanes).plus((&count).op(BinaryOp::Remainder, &lanes).at_most(1)),
                &mut cell,
            );
            let first = self.hold("first", self.read(lane).times(&share), &mut cell);
            (first.clone(), first.plus(share).at_most(count), 1.expr())
        } else {
            (self.read(lane), count, lanes.clone())
        };
        let declare = |local: LocalId, value: Expr| Stmt::new(StmtKind::Let { local, init: Some(value) }, header);
        let body =
            [vec![declare(range.counter, counter_at(&range.start, range.step, &self.read(trip)))], body].concat();
        let next = typeshade_ir::build::update(self.read(trip), BinaryOp::Add, step);
        cell.push(
            typeshade_ir::build::looping(vec![declare(trip, first)], self.read(trip).below(end), vec![next], body)
                .located(header),
        );
        let range = Range { counter: lane, start: 0.expr(), comparison: BinaryOp::Less, bound: lanes, step: 1 };
        let steps = self.cell([levels, &[Level { range, header }]].concat(), cell, Some(width), roles)?;
        Some(declarations.into_iter().map(Step::Once).chain(steps).collect())
    }
}

/// The premise that a nest has no more cells than a dispatch can number.
pub fn fits_a_dispatch(levels: &[Level]) -> Premise {
    let most = literal(Literal::F64(typeshade_ir::plan::MAX_ITERATIONS.into()));
    let text = "the nest has at most 4,000,000,000 cells".to_owned();
    Premise { holds: cells(levels).op(BinaryOp::LessEqual, most), text, kind: PremiseKind::Room }
}
