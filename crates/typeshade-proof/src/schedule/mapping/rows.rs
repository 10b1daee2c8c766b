//! Finds the inner loops of a cell that only reduce, so that several lanes can share each.

use typeshade_analysis::effects::UseKind;
use typeshade_analysis::schedule::{Level, Neighbours, Rows, SharedLoop, WORKGROUP_MEMORY, count};
use typeshade_ir::build::{Operand, assign, builtin};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{Block, Builtin, Expr, ExprKind, Loop, Stmt, StmtKind, Type};

use super::super::Scheduler;
use super::super::counting::Counted;
use super::super::parallel::Roles;
use super::strides::Stride;
use crate::code;
use typeshade_strict::jumps;

impl Scheduler<'_> {
    pub(super) fn rows(&mut self, levels: &[Level], mut body: Block) -> Option<Rows> {
        self.promote(&mut body);
        let (mut loops, mut pending, mut sources) = (Vec::new(), Block::new(), Vec::new());
        let mut rest = &body[..];
        while let [next, later @ ..] = rest {
            if self.may_be_repeated(std::slice::from_ref(next)) {
                pending.push(next.clone());
            } else if let Some(looped) = code::as_loop(next)
                && let Some((mut shared, after)) = self.shared_loop(looped, later)
            {
                shared.before.splice(0..0, std::mem::replace(&mut pending, after));
                loops.push(shared);
                sources.push(looped);
            } else {
                break;
            }
            rest = later;
        }
        let variables = loops.iter().flat_map(|shared| &shared.reducers).map(|it| &self.function[it.variable].ty);
        // A struct of them may pad each to a vector.
        let bytes: u64 = variables.map(|ty| layout::stride(ty, Space::Storage).next_multiple_of(16)).sum();
        (bytes * u64::from(Rows::WORKGROUP) <= WORKGROUP_MEMORY).then_some(())?;
        let length = self.row_length(levels, &body, &loops.first()?.level, sources[0])?;
        let neighbours = self.neighbours(levels.last()?, &body, &sources);
        Some(Rows { loops, after: [&pending[..], rest].concat(), length, neighbours })
    }

    /// With the statements that take its results. `later` is the rest of the cell.
    fn shared_loop(&mut self, looped: &Loop, later: &[Stmt]) -> Option<(SharedLoop, Block)> {
        let mut counted = self.closed_form(looped).filter(|it| it.premises.is_empty() && !code::breaks(&it.body))?;
        (!self.stores_in(&counted.body) && self.may_be_repeated(&counted.before)).then_some(())?;
        let (mut roles, mut private) = (Roles::default(), code::written_outside(self.effects, &counted.body));
        self.classify_variables(&mut counted, &mut roles, &Vec::new()).ok()?;
        private.retain(|&variable| roles.variables().all(|shared| shared != variable));
        let regroups = roles.reducers.iter().any(|it| it.how.rounds(&self.function[it.variable].ty));
        let is_free = roles.scans.is_empty() && !(regroups && self.follows_dialect);
        (is_free && private.is_disjoint(&code::used(self.effects, later))).then_some(())?;

        let Counted { mut before, mut level, mut body, .. } = counted;
        for (name, end) in [("start", &mut level.range.start), ("bound", &mut level.range.bound)] {
            if !matches!(end.kind, ExprKind::Literal(_) | ExprKind::Local(_))
                || roles.variables().any(|it| end.mentions(it))
            {
                *end = self.hold(name, end.take(), &mut before);
            }
        }
        let (mut reducers, mut after) = (roles.reducers, Block::new());
        for pick in &roles.picks {
            let picked =
                self.write_pick(pick, &mut body, &level.range.trip(&self.read(level.range.counter)), level.header);
            // A lane keeps the best of its iterations' offers.
            let (best, offer) = (self.read(picked.reducer.variable), self.copy_of(picked.reducer.variable));
            code::replace(&mut body, picked.reducer.variable, &self.read(offer));
            body = jumps::without(&mut self.function, body, &[StmtKind::Continue], None);
            body.insert(0, Stmt::new(StmtKind::Let { local: offer, init: None }, level.header));
            body.push(assign(&best, picked.reducer.how.apply(best.clone(), self.read(offer))));
            before.push(picked.before);
            reducers.push(picked.reducer);
            after.push(picked.after);
        }
        (!reducers.is_empty()).then_some((SharedLoop { before, level, body, reducers }, after))
    }

    /// Where the count differs from row to row, it takes the rows to divide an array among themselves.
    fn row_length(&mut self, levels: &[Level], cell: &Block, level: &Level, looped: &Loop) -> Option<Expr> {
        let mut varying = code::varying(self.effects, cell);
        varying.extend(levels.iter().map(|level| level.range.counter));
        let own_count = self.closed_form(looped)?.level.range.count();
        let length = self.written_out(&own_count, &self.constants_in(cell));
        if self.is_uniform(&length, &varying) {
            return Some(length);
        }
        let mut reads = code::uses(self.effects, &looped.body).into_iter().filter(|used| used.kind == UseKind::Read);
        let moving =
            reads.find(|used| used.place.is_some_and(|it| it.whole().is_some() && it.mentions(level.range.counter)))?;
        let array = self.read(moving.root.local()?);
        let length = array.ty.is_runtime_array().then(|| builtin(Builtin::ArrayLength, Type::U32, [array]))?;
        Some(length.over(count(levels).at_least(1)))
    }

    fn neighbours(&self, innermost: &Level, cell: &Block, loops: &[&Loop]) -> Neighbours {
        let by_row = self.strides(innermost.range.counter, cell);
        let mut pairs = Vec::new();
        for looped in loops {
            for counter in code::written(self.effects, &looped.update) {
                let by_loop = self.strides(counter, &looped.body);
                pairs.extend(self.indexes(&looped.body).into_iter().map(|(it, _)| (by_loop.of(it), by_row.of(it))));
            }
        }
        if pairs.contains(&(Stride::Near, Stride::Far)) {
            Neighbours::InRow
        } else if pairs.contains(&(Stride::Far, Stride::Near)) {
            Neighbours::AcrossRows
        } else {
            Neighbours::Either
        }
    }
}
