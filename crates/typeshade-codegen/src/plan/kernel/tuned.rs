//! The pass of a step's [`Mapping`]. The host says at each call whether it suits the sizes, and the driver then takes it
//! in place of the plain one.

mod grid;
mod plane;
mod rows;
mod tiles;

use smol_str::SmolStr;
use typeshade_analysis::schedule::Mapping;
use typeshade_ir::build::{Builder, Operand};
use typeshade_ir::plan::MAX_WORKGROUPS;
use typeshade_ir::{BinaryOp, Expr, Node, Type};

use super::iteration::BoundLoop;
use super::{Looped, Planner};
use crate::plan::draft::DraftTuned;
use crate::plan::unit::EntryBuilder;

const WORKGROUPS: [&str; 3] = ["groups_x", "groups_y", "groups_z"];
const PAYS: &str = "pays";

/// What the host works out for a mapping.
struct Sizes {
    workgroups: [Expr; 3],
    /// Two `bool`s: whether the pass is right for the call, and whether it is faster.
    applies: Option<Expr>,
    pays: Expr,
    /// The `u32` values of the loop that the pass reads.
    values: Vec<SmolStr>,
}

impl Planner<'_> {
    /// Has the host compute the sizes, and gives the values that the pass reads. `count` is the number of iterations.
    pub(super) fn size_tuned(&mut self, looped: Looped, count: &Expr) -> Option<Vec<SmolStr>> {
        let Sizes { workgroups, applies, pays, values } = match looped.step.mapping.as_ref()? {
            _ if self.chosen_workgroup().is_some() => return None,
            Mapping::Grid(grid) => self.size_plane(looped, &grid.plane, self.patch(looped, grid).cells(), 1)?,
            Mapping::Tiles(it) => self.size_plane(looped, &it.plane, [tiles::SIDE; 2], tiles::FEWEST)?,
            Mapping::Rows(rows) => self.size_rows(looped, rows, count)?,
        };
        let fitting = workgroups.iter().map(|extent| extent.op(BinaryOp::LessEqual, MAX_WORKGROUPS));
        let suits = fitting.chain(applies).fold(count.above(0), |all, next| all.op(BinaryOp::And, next));
        let suits = self.host.code.constant("suits", suits);
        for (name, extent) in WORKGROUPS.into_iter().zip(workgroups) {
            self.host.output(looped.value(name), name, (&suits).choose(extent, 0));
        }
        self.host.output(looped.value(PAYS), PAYS, pays.choose(1, 0));
        Some(values)
    }

    /// Prepares the host for this code, unless that would cost a wait for the device.
    fn admit_if_known<'n>(&mut self, nodes: impl IntoIterator<Item = Node<'n>>) -> Option<()> {
        let (touches, lost) = (self.source.touches(nodes), self.lost());
        touches.suits_host(|variable| !lost.contains(&variable)).then(|| self.host.admit(&touches))
    }

    /// Adds the pass, for the dispatch that was planned last.
    pub(super) fn tuned(&mut self, mut bound: BoundLoop) {
        let looped = bound.looped;
        let Some(mapping) = &looped.step.mapping else { return };
        let (mut entry, words) = match mapping {
            Mapping::Grid(grid) => self.grid(&mut bound, grid),
            Mapping::Tiles(tiles) => self.tiles(&mut bound, tiles),
            Mapping::Rows(rows) => self.rows(&bound, rows),
        };
        bound.binder.bind(&mut entry.code.function, self.unit);
        let tuned = DraftTuned {
            workgroups: Some(WORKGROUPS.map(|name| looped.value(name))),
            pays: Some(looped.value(PAYS)),
            cooperates: !matches!(mapping, Mapping::Grid(_)),
            ..DraftTuned::new(self.unit.add_entry(entry))
        };
        self.draft.add_tuned(tuned, format!("{}, where the sizes suit it: {words}", self.title(looped)));
    }

    /// A function that statements of the kernel function can be moved into.
    fn function_of(&self, bound: &BoundLoop, role: &str, result: Type) -> Builder {
        let mut code = Builder::inside(self.source.function, format!("{}_{role}", bound.name), result);
        (code.function.origin, code.function.extent) = (bound.looped.step.header(), bound.looped.step.extent);
        code
    }

    fn tuned_entry(&self, bound: &BoundLoop, role: &str, width: u32) -> EntryBuilder {
        EntryBuilder::new(self.function_of(bound, role, Type::Void), width, bound.looped.step.header())
    }
}
