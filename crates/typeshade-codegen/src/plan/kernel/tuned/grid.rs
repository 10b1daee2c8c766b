//! A workgroup for each rectangle of cells, so that no cell divides to find its place.

use typeshade_analysis::schedule::Grid;
use typeshade_ir::build::{Operand, either, evaluate, stmt, when};
use typeshade_ir::{BinaryOp, Expr, StmtKind, Type};

use super::plane::{axes, declare_layer};
use crate::plan::kernel::iteration::{BoundLoop, replace_continues};
use crate::plan::kernel::{Looped, Planner};
use crate::plan::unit::EntryBuilder;

pub struct Patch {
    /// The extents of a workgroup.
    width: u32,
    height: u32,
    /// An invocation takes this many cells, one below the other. A driver then loads once what they share.
    run: u32,
}

impl Patch {
    pub const fn cells(&self) -> [u32; 2] {
        [self.width, self.height * self.run]
    }
}

impl Planner<'_> {
    pub(super) fn patch(&self, looped: Looped, grid: &Grid) -> Patch {
        match (self.is_light_with(looped, grid.has_short_loops), grid.is_crossed) {
            (true, false) => Patch { width: 32, height: 4, run: 4 },
            (true, true) => Patch { width: 8, height: 16, run: 4 },
            (false, _) => Patch { width: 16, height: 8, run: 1 },
        }
    }

    pub(super) fn grid(&mut self, bound: &mut BoundLoop, grid: &Grid) -> (EntryBuilder, String) {
        let (patch, axes) = (self.patch(bound.looped, grid), axes(bound, &grid.plane));
        let mut code = self.function_of(bound, "cell", Type::Void);
        grid.plane.levels.iter().for_each(|level| _ = code.make_param(level.range.counter));
        code.extend(grid.body.iter().cloned());
        replace_continues(&mut code.function.body, &StmtKind::Return(None));
        bound.binder.bind(&mut code.function, self.unit);
        let cell = self.unit.add_function(code);

        let mut entry = self.tuned_entry(bound, "grid", patch.width);
        let [group, lane] = entry.in_rows(patch.height);
        let code = &mut entry.code;
        let place = |axis: u8, extent: u32| (&group).component(axis).times(extent).plus((&lane).component(axis));
        let column = code.constant("column", place(0, patch.width));
        code.push(when((&column).op(BinaryOp::GreaterEqual, &axes[0].size), [stmt(StmtKind::Return(None))]));
        let top = code.constant("top", place(1, patch.height).times(patch.run));
        declare_layer(code, &grid.plane, &axes, (&group).component(2));
        let layer: Vec<Expr> = grid.plane.levels[2..].iter().map(|level| code.read(level.range.counter)).collect();
        let call = |row: &Expr| {
            evaluate(cell.call([axes[0].counter(&column), axes[1].counter(row)].into_iter().chain(layer.clone())))
        };
        let rest = (patch.run > 1)
            .then(|| code.count_up("row", (&top, &axes[1].size), (BinaryOp::Add, 1), |_, row| vec![call(row)]));
        let whole = (0..patch.run).map(|row| call(&(&top).plus(row)));
        code.push(either((&top).plus(patch.run - 1).below(&axes[1].size), whole, rest));
        let [width, height] = patch.cells();
        (entry, format!("a workgroup for every {width} by {height} cells."))
    }
}
