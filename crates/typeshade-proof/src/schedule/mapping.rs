//! Chooses how the cells of a finished step are laid over a GPU.
//!
//! | The step | Gets |
//! | --- | --- |
//! | has an inner loop whose loads a row or a column of cells shares | `tiles` |
//! | has inner loops that only reduce | `rows` |
//! | has two levels or more, or divides its counter into a row and a column | a grid, on its `plane` |
//!
//! `strides` tells where an index has its neighbours, and `promote` keeps an element in a variable during a cell.

mod plane;
mod promote;
mod rows;
mod strides;
mod tiles;

use typeshade_analysis::schedule::{Grid, Mapping, Neighbours, Parallel};
use typeshade_ir::{Stmt, StmtKind};

use super::Scheduler;
use crate::code;

/// The most iterations of inner loops that count as written out.
const SHORT_LOOPS: i64 = 32;

impl Scheduler<'_> {
    pub(super) fn map(&mut self, step: &mut Parallel) {
        let keeps_order = !step.scans.is_empty() || !step.appends.is_empty() || !step.scatters.is_empty();
        if keeps_order || step.in_order.is_some() || step.width.is_some() {
            return;
        }
        if step.reducers.is_empty() {
            step.mapping = self.mapping(step);
        } else if step.stores().next().is_none() {
            // No reducer of a nest rounds, so the order of its levels is free.
            let nearest = self.nearest_level(&step.levels, &step.body);
            step.levels[nearest..].rotate_left(1);
        }
    }

    fn mapping(&mut self, step: &Parallel) -> Option<Mapping> {
        let planar = self.plane(step);
        if let Some(tiles) = planar.as_ref().and_then(|(plane, body)| self.tiles(plane, body.clone())) {
            return Some(Mapping::Tiles(Box::new(tiles)));
        }
        // A nest mostly has cells enough to fill a GPU.
        match self.rows(&step.levels, step.body.clone()) {
            Some(rows) if planar.is_none() || rows.neighbours == Neighbours::InRow => Some(Mapping::Rows(rows)),
            _ => {
                let (plane, body) = planar?;
                let is_crossed = self.crossings(&plane.levels[0], &plane.levels[1], &body) > 0;
                Some(Mapping::Grid(Grid { plane, is_crossed, has_short_loops: self.has_short_loops(&body), body }))
            }
        }
    }

    fn has_short_loops(&self, code: &[Stmt]) -> bool {
        let mut iterations: Option<i64> = Some(1);
        code::each_stmt(code, &mut |stmt| {
            if let StmtKind::Loop(looped) = &stmt.kind {
                iterations = iterations.zip(self.constant_count(looped)).map(|(all, own)| all.saturating_mul(own));
            }
        });
        iterations.is_some_and(|iterations| iterations <= SHORT_LOOPS)
    }

    /// Whether any number of invocations may run `code` for one cell, and all get to its end soon.
    fn may_be_repeated(&self, code: &[Stmt]) -> bool {
        !self.stores_in(code) && !code::continues(code) && self.has_short_loops(code)
    }

    fn stores_in(&self, code: &[Stmt]) -> bool {
        code::written(self.effects, code).into_iter().any(|local| self.resource(local).is_some())
    }
}
