//! A dispatch whose x and y follow the first two levels of a plane, and whose z follows all the others.

use smol_str::{SmolStr, format_smolstr};
use typeshade_analysis::schedule::{Plane, counter_at};
use typeshade_ir::build::{Builder, Operand, literal};
use typeshade_ir::{BinaryOp, Expr, ExprKind, Literal, LocalKind, Node, Type};

use super::Sizes;
use crate::plan::kernel::iteration::BoundLoop;
use crate::plan::kernel::{Looped, Planner};

/// The least share of a dispatch's invocations that must have a cell.
const LEAST_USE: f64 = 0.6;

/// One level, as a pass reads it.
pub struct Axis {
    start: Expr,
    step: i64,
    pub size: Expr,
}

impl Axis {
    pub fn counter(&self, number: &Expr) -> Expr {
        counter_at(&self.start, self.step, number)
    }

    /// For a number past the end, it gives the last counter.
    pub fn clamped_counter(&self, number: impl Operand) -> Expr {
        self.counter(&number.at_most((&self.size).minus(1)))
    }
}

fn value_name(what: &str, axis: usize) -> SmolStr {
    ["x", "y", "z"].get(axis).map_or_else(|| format_smolstr!("{what}_{axis}"), |name| format_smolstr!("{what}_{name}"))
}

impl Planner<'_> {
    /// A workgroup takes a `patch` of cells. The pass does not pay with fewer workgroups than `fewest`.
    pub(super) fn size_plane(&mut self, looped: Looped, plane: &Plane, patch: [u32; 2], fewest: u32) -> Option<Sizes> {
        let ranges = plane.levels.iter().map(|level| &level.range);
        self.admit_if_known(
            ranges.clone().flat_map(|range| range.nodes()).chain(plane.applies.iter().map(Node::Expr)),
        )?;
        let mut values = Vec::new();
        let mut output = |name: SmolStr, value: Expr| {
            values.push(name.clone());
            self.host.output(looped.value(&name), &name, value)
        };
        let mut sizes = Vec::new();
        for (axis, range) in ranges.enumerate() {
            sizes.push(output(value_name("size", axis), range.count()));
            if !matches!(range.start.kind, ExprKind::Literal(_)) {
                output(value_name("start", axis), (&range.start).to_u32());
            }
        }
        let [across, down] =
            [0, 1].map(|axis| self.host.code.constant("patches", (&sizes[axis]).over_rounding_up(patch[axis])));
        let layers = sizes[2..].iter().cloned().reduce(Operand::times).unwrap_or(1.expr());
        let area =
            |width: &Expr, height: &Expr| width.clone().convert(Type::F64).times(height.clone().convert(Type::F64));
        let least_cells = area(&across, &down).times(literal(Literal::F64(f64::from(patch[0] * patch[1]) * LEAST_USE)));
        let is_large = (&across).times(&down).times(&layers).op(BinaryOp::GreaterEqual, fewest);
        let pays = area(&sizes[0], &sizes[1]).above(least_cells).op(BinaryOp::And, is_large);
        Some(Sizes { workgroups: [across, down, layers], applies: plane.applies.clone(), pays, values })
    }
}

pub fn axes(bound: &BoundLoop, plane: &Plane) -> Vec<Axis> {
    let value = |what: &str, axis: usize| bound.binder.value(&bound.looped.value(&value_name(what, axis)));
    let ranges = plane.levels.iter().map(|level| &level.range).enumerate();
    let axes = ranges.map(|(axis, range)| {
        let start = match range.start.kind {
            ExprKind::Literal(_) => range.start.clone(),
            _ => value("start", axis).convert(range.start.ty.clone()),
        };
        Axis { start, step: range.step, size: value("size", axis) }
    });
    axes.collect()
}

/// Declares the counters of the levels after the first two, from the workgroup's z.
pub fn declare_layer(code: &mut Builder, plane: &Plane, axes: &[Axis], mut rest: Expr) {
    for (axis, level) in axes.iter().zip(&plane.levels).skip(2) {
        let is_last = plane.levels.last() == Some(level);
        let number = if is_last { rest.clone() } else { (&rest).op(BinaryOp::Remainder, &axis.size) };
        code.redeclare(level.range.counter, LocalKind::Const, axis.counter(&number));
        rest = rest.over(&axis.size);
    }
}
