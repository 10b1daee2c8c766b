//! Makes the final steps of a nest whose levels are settled.

use typeshade_analysis::integers::Position;
use typeshade_analysis::schedule::{ArrayAccess, Level, Parallel, Range, Reducer, Step, count, number};
use typeshade_ir::build::{Operand, assign};
use typeshade_ir::{BinaryOp, Block, Expr, LocalId, LocalKind, Type};

use super::Scheduler;
use super::counting::as_stmt;
use super::nests::{fits_a_dispatch, loops_of, nest_stmt};
use super::parallel::Roles;
use super::variables::accumulations;
use crate::code;

impl Scheduler<'_> {
    /// `width` is given where the last level is one of lanes.
    pub(super) fn cell(
        &mut self,
        levels: Vec<Level>,
        mut body: Block,
        width: Option<Expr>,
        roles: &Roles,
    ) -> Option<Vec<Step>> {
        let written = code::written_outside(self.effects, &body);
        let own = |all: &[Reducer]| -> Vec<Reducer> {
            all.iter().copied().filter(|it| written.contains(&it.variable)).collect()
        };
        let (mut reducers, scans) = (own(&roles.reducers), own(&roles.scans));
        let appends: Vec<LocalId> = roles.appends.iter().copied().filter(|it| written.contains(it)).collect();
        let (mut before, mut folds, mut after) = (Vec::new(), Vec::new(), Vec::new());
        before.extend((levels.len() > 1).then(|| Step::Assume(fits_a_dispatch(&levels))));
        for pick in roles.picks.iter().filter(|pick| written.contains(&pick.variables[0])) {
            let picked = self.write_pick(pick, &mut body, &number(&levels), levels[0].header);
            before.push(Step::Once(picked.before));
            reducers.push(picked.reducer);
            after.push(Step::Once(picked.after));
        }
        for reducer in std::mem::take(&mut reducers) {
            let is_by_rows = levels.len() > 1 && reducer.how.rounds(&self.function[reducer.variable].ty);
            if is_by_rows && (width.is_some() || !combines_once(&body, reducer.variable)) {
                return None;
            }
            if is_by_rows || !scans.is_empty() || !appends.is_empty() {
                let (scratch, fold) = self.fold_later(&levels, &mut body, reducer, is_by_rows, roles);
                before.push(scratch);
                folds.push(fold);
            } else {
                reducers.push(reducer);
            }
        }
        let trial = self.trial(&body, roles).ok()?;
        let scatters = roles.scatters.iter().filter(|scatter| written.contains(&scatter.array)).cloned().collect();
        let (plain, in_order) = (self.plain_step(levels, body, roles), roles.in_order.clone());
        let step = Parallel { width, reducers, scans, appends, scatters, trial, in_order, ..plain };
        Some([before, vec![Step::Parallel(Box::new(step))], folds, after].concat())
    }

    /// Has each iteration leave its part in an array, and gives the step that folds those.
    ///
    /// The slots of a float sum are the iterations of the outermost loop, each summed in order: that is `is_by_rows`.
    fn fold_later(
        &mut self,
        levels: &[Level],
        body: &mut Block,
        reducer: Reducer,
        is_by_rows: bool,
        roles: &Roles,
    ) -> (Step, Step) {
        let total = self.read(reducer.variable);
        let (scratch, part) =
            self.scratch(&format!("{}_parts", self.function[reducer.variable].name), &total.ty, levels);
        code::replace(body, reducer.variable, &part);
        body.insert(0, assign(&part, reducer.how.identity(&total.ty)));
        let (outer, inner) = levels.split_at(if is_by_rows { 1 } else { levels.len() });
        let combine = |part: Expr| vec![assign(&total, reducer.how.apply(total.clone(), part))];
        let fold = match part.whole().filter(|_| is_by_rows) {
            None => combine(part.clone()),
            Some(parts) => {
                let counter = self.local("cell", Type::U32, LocalKind::Let);
                let range =
                    Range { counter, start: 0.expr(), comparison: BinaryOp::Less, bound: count(inner), step: 1 };
                let part = parts.element(number(outer).times(count(inner)).plus(self.read(counter)));
                vec![as_stmt(&Level { range, header: outer[0].header }, combine(part))]
            }
        };
        (
            scratch,
            Step::Parallel(Box::new(Parallel {
                reducers: vec![reducer],
                ..self.plain_step(outer.to_vec(), fold, roles)
            })),
        )
    }

    fn plain_step(&self, levels: Vec<Level>, body: Block, roles: &Roles) -> Parallel {
        let (arrays, extent, is_search) = (self.array_accesses(&levels, &body), roles.extent, roles.is_search);
        let (reducers, scans, appends, scatters, trial) = Default::default();
        Parallel {
            levels,
            extent,
            body,
            width: None,
            reducers,
            scans,
            appends,
            scatters,
            trial,
            arrays,
            in_order: None,
            is_search,
            mapping: None,
        }
    }

    fn array_accesses(&self, levels: &[Level], body: &Block) -> Vec<ArrayAccess> {
        let whole = nest_stmt(levels, body.clone());
        let loops = loops_of(&whole, levels.len());
        let accesses = loops.last().map(|looped| self.accesses(&looped.body)).unwrap_or_default();
        let mut arrays: Vec<ArrayAccess> = Vec::new();
        self.with_nest(&whole[0], &[], |nest| {
            for access in accesses {
                let position = access.site.map_or(Position::Elsewhere, |site| nest.position(&loops, site));
                let listed = arrays.iter().position(|it| it.array == access.array).unwrap_or_else(|| {
                    arrays.push(ArrayAccess { array: access.array, reads: false, write: None, is_at_counter: true });
                    arrays.len() - 1
                });
                let own = &mut arrays[listed];
                own.is_at_counter &= position == Position::Counter;
                own.reads |= !access.is_write;
                if access.is_write {
                    let (seen, _) = own.write.get_or_insert((position, access.place.origin));
                    *seen = if *seen == position { position } else { Position::Elsewhere };
                }
            }
        });
        arrays
    }
}

/// Whether an iteration combines at most one value into `variable`.
fn combines_once(body: &Block, variable: LocalId) -> bool {
    let mut is_repeated = false;
    code::each_stmt(body, &mut |stmt| {
        is_repeated |= code::as_loop(stmt).is_some() && !accumulations(std::slice::from_ref(stmt), variable).is_empty();
    });
    !is_repeated && matches!(&accumulations(body, variable)[..], [(_, only)] if !only.is_chain())
}
