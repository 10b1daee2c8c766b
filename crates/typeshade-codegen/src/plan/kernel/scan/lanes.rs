//! A scan over the lanes of one workgroup, with two barriers.

use typeshade_analysis::schedule::WORKGROUP_MEMORY;
use typeshade_ir::build::{Builder, Callee, Operand, assign, barrier, returning, when};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{BinaryOp, Builtin, Expr, GlobalKind, Length, LocalKind, Type};

use super::BANKS;
use crate::plan::kernel::Planner;
use crate::plan::kernel::iteration::Shape;

/// One lane scans the values of so many, and each lane then adds the totals of the segments before its own.
const SEGMENT: u32 = 16;

/// Where a slot lies in an array that has a spare one after every `stretch`.
pub fn padded(position: Expr, stretch: u32) -> Expr {
    (&position).plus((&position).over(stretch))
}

pub const fn padded_length(length: u32, stretch: u32) -> u32 {
    length + length.div_ceil(stretch)
}

/// `shape`, with a shorter run and then fewer lanes until its slots fit in workgroup memory.
pub fn fitted(mut shape: Shape, slot: &Type) -> Shape {
    let bytes = |shape: Shape| {
        let slots = padded_length(shape.per_workgroup().min(1 << 20) + 1, BANKS)
            + padded_length(shape.workgroup.min(1 << 20), SEGMENT);
        // Each of the two arrays is rounded up.
        u64::from(slots) * layout::stride(slot, Space::Storage) + 32
    };
    while bytes(shape) > WORKGROUP_MEMORY && shape.per_workgroup() > 1 {
        let factor = if shape.run > 1 { &mut shape.run } else { &mut shape.workgroup };
        *factor /= 2;
    }
    shape
}

impl Planner<'_> {
    /// `fn(lane, own)`: the values of the lanes before this one, combined. Every lane must call it, and a barrier must
    /// stand between two calls.
    pub(super) fn before_function(&mut self, owner: &str, lanes: u32, combine: &Callee, identity: &Expr) -> Callee {
        let ty = Type::array(identity.ty.clone(), Length::Fixed(padded_length(lanes, SEGMENT)));
        let sums = self.unit.add_global("sums", ty, GlobalKind::Workgroup);
        let mut code = Builder::new(format!("{owner}_before"), identity.ty.clone());
        let (lane, own) = (code.param("lane", Type::U32), code.param("own", identity.ty.clone()));
        let own_slot = (&sums).element(padded(lane.clone(), SEGMENT));
        let sum = code.variable("sum", identity);
        let add = |value: Expr| assign(&sum, combine.call([sum.clone(), value]));
        code.extend([assign(&own_slot, own), barrier(Builtin::WorkgroupBarrier)]);

        // The spare slot of a segment gets its total.
        let start = (&lane).times(SEGMENT + 1);
        let length = if lanes.is_multiple_of(SEGMENT) {
            SEGMENT.expr()
        } else {
            lanes.minus((&lane).times(SEGMENT)).at_most(SEGMENT)
        };
        let segment = code.count_up("at", (0, &length), (BinaryOp::Add, 1), |code, at| {
            let slot = (&sums).element((&start).plus(at));
            let (part, declaration) = code.declaration("part", LocalKind::Const, &slot);
            vec![declaration, assign(slot, &sum), add(part)]
        });
        let total = assign((&sums).element(start.plus(length)), &sum);
        code.push(when((&lane).below(lanes.div_ceil(SEGMENT)), [segment, total]));
        code.extend([barrier(Builtin::WorkgroupBarrier), assign(&sum, identity)]);
        let earlier = code.count_up("segment", (0, lane.over(SEGMENT)), (BinaryOp::Add, 1), |_, segment| {
            vec![add((&sums).element(segment.times(SEGMENT + 1).plus(SEGMENT)))]
        });
        code.extend([earlier, returning(combine.call([sum.clone(), own_slot]))]);
        self.unit.add_function(code)
    }
}
