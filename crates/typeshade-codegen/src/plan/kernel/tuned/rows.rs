//! Several lanes for each iteration. They take turns at its inner loops, and fold their results by halves. The host
//! chooses how many, from the number of rows and their length alone, so a call gives the same bits each time.

use typeshade_analysis::schedule::{Neighbours, Rows, SharedLoop, counter_at};
use typeshade_ir::build::{Builder, Callee, Operand, assign, barrier, builtin, looping, returning, stmt, update, when};
use typeshade_ir::plan::MAX_WORKGROUPS;
use typeshade_ir::{BinaryOp, Block, Builtin, Expr, GlobalKind, Length, LocalKind, Node, Root, StmtKind, Type};

use super::Sizes;
use crate::plan::kernel::iteration::{BoundLoop, replace_continues};
use crate::plan::kernel::reduce::{pack, unpack};
use crate::plan::kernel::{Looped, Planner};
use crate::plan::unit::{EntryBuilder, Position};

const WORKGROUP: u32 = Rows::WORKGROUP;

/// A shorter row stays in one invocation, and in order.
const SHORTEST_ROW: u32 = 64;
/// This many rows fill a GPU by themselves.
const PLENTY_OF_ROWS: u32 = 1 << 15;
/// Rows get lanes until there are so many in all, or until a lane has only so many iterations.
const FILLING_LANES: u32 = 1 << 17;
const FEWEST_TURNS: u32 = 8;
/// The neighbouring lanes whose loads a GPU merges, and the fewest for which that gains much.
const WARP: u32 = 32;
const SECTOR: u32 = 8;

/// The base-2 logarithm of the lanes that a row has.
const SHIFT: &str = "lane_bits";

/// An invocation's part in its row.
struct Share {
    lane: Expr,
    lanes: Expr,
    /// Its number among the lanes of its row, and the distance to the next of them in the workgroup.
    place: Expr,
    gap: Expr,
}

impl Planner<'_> {
    pub(super) fn size_rows(&mut self, looped: Looped, rows: &Rows, count: &Expr) -> Option<Sizes> {
        self.admit_if_known([Node::Expr(&rows.length)])?;
        let length = self.host.code.constant("length", &rows.length);
        let (fewest, most) = match rows.neighbours {
            Neighbours::InRow => (WARP, WORKGROUP),
            Neighbours::AcrossRows => (2, WORKGROUP / SECTOR),
            Neighbours::Either => (2, WORKGROUP),
        };
        let to_fill = FILLING_LANES.over(count.at_least(1)).at_least(fewest);
        let lanes = (&length).over(FEWEST_TURNS).at_most(to_fill).at_most(most).at_least(2);
        let shift = self.host.output(looped.value(SHIFT), SHIFT, builtin(Builtin::FirstLeadingBit, Type::U32, [lanes]));
        let in_group = self.host.code.constant("in_group", WORKGROUP.op(BinaryOp::ShiftRight, shift));
        let groups = self.host.code.constant("groups", count.plus((&in_group).minus(1)).over(in_group));
        let mut pays = length.op(BinaryOp::GreaterEqual, SHORTEST_ROW);
        if rows.neighbours != Neighbours::InRow {
            pays = pays.op(BinaryOp::And, count.op(BinaryOp::LessEqual, PLENTY_OF_ROWS));
        }
        let workgroups = [(&groups).at_most(MAX_WORKGROUPS), groups.over_rounding_up(MAX_WORKGROUPS), 1.expr()];
        Some(Sizes { workgroups, applies: None, pays, values: vec![SHIFT.into()] })
    }

    pub(super) fn rows(&mut self, bound: &BoundLoop, rows: &Rows) -> (EntryBuilder, String) {
        let mut entry = self.tuned_entry(bound, "rows", WORKGROUP);
        let Position { workgroup, lane, .. } = entry.position();
        let (code, shift) = (&mut entry.code, bound.binder.value(&bound.looped.value(SHIFT)));
        let lanes = code.constant("lanes", 1.op(BinaryOp::ShiftLeft, &shift));
        let in_group = code.constant("rows", WORKGROUP.op(BinaryOp::ShiftRight, &shift));
        let first = code.constant("first", workgroup.times(&in_group));
        code.push(when((&first).op(BinaryOp::GreaterEqual, &bound.count), [stmt(StmtKind::Return(None))]));
        let below = |power: &Expr| (&lane).op(BinaryOp::BitAnd, power.minus(1));
        let (row, place, gap) = match rows.neighbours {
            Neighbours::AcrossRows => (below(&in_group), (&lane).over(&in_group), in_group),
            _ => ((&lane).op(BinaryOp::ShiftRight, &shift), below(&lanes), 1.expr()),
        };
        let (row, place) = (code.constant("row", first.plus(row)), code.constant("place", place));
        // A row past the end repeats the last one, since every lane must reach the barriers.
        let number = code.constant("k", (&row).at_most((&bound.count).minus(1)));
        let counters = bound.declare_counters(&number, code);
        code.extend(counters);

        let share = Share { lane, lanes, place, gap };
        for shared in &rows.loops {
            self.share_loop(&bound.name, shared, &share, &shift, code);
        }
        let mut after = rows.after.clone();
        replace_continues(&mut after, &StmtKind::Return(None));
        code.push(when(share.place.equals(0).op(BinaryOp::And, row.below(&bound.count)), after));
        (entry, "several lanes share the inner loops of each iteration.".to_owned())
    }

    fn share_loop(&mut self, owner: &str, shared: &SharedLoop, share: &Share, shift: &Expr, code: &mut Builder) {
        let SharedLoop { before, level, body, reducers } = shared;
        let (range, variables) = (&level.range, Vec::from_iter(reducers.iter().map(|it| code.read(it.variable))));
        let name = format!("{owner}_{}", code.function[reducers[0].variable].name);
        let slot = self.slot_type(&name, "Totals", reducers.iter().map(|it| it.variable));
        let combine = self.combine_function(&name, &slot, reducers.iter().map(|it| it.how));
        let fold = self.fold_function(&name, &combine);

        code.extend(before.iter().cloned());
        let start = code.constant("before", pack(&slot, variables.iter().cloned()));
        code.extend(
            reducers.iter().zip(&variables).map(|(it, variable)| assign(variable, it.how.identity(&variable.ty))),
        );
        let count = code.constant("count", range.count());
        let has_odd_turn = (&share.place).below((&count).op(BinaryOp::BitAnd, (&share.lanes).minus(1)));
        let turns = code.constant("turns", count.op(BinaryOp::ShiftRight, shift).plus(has_odd_turn.choose(1, 0)));
        let mut body = body.clone();
        self.skip_identities(&mut body, |operand| reducers.iter().any(|it| operand == Root::Local(it.variable)));
        code.function.locals[range.counter.0 as usize].kind = LocalKind::Const;
        let looped = code.count_up("turn", (0, turns), (BinaryOp::Add, 1), |_, turn| {
            let counter = counter_at(&range.start, range.step, &turn.times(&share.lanes).plus(&share.place));
            [vec![stmt(StmtKind::Let { local: range.counter, init: Some(counter) })], body].concat()
        });
        code.push(looped.located(level.header));
        let Share { lane, lanes, place, gap } = share;
        let folded = fold.call(
            [pack(&slot, variables.iter().cloned())].into_iter().chain([lane, lanes, place, gap].map(Expr::clone)),
        );
        let total = code.constant("folded", combine.call([start, folded]));
        code.extend(
            variables.iter().zip(unpack(&total, variables.len())).map(|(variable, value)| assign(variable, value)),
        );
    }

    /// `fn(own, lane, lanes, place, gap)`: the values of a row's lanes, combined. Every lane must call it.
    fn fold_function(&mut self, owner: &str, combine: &Callee) -> Callee {
        let ty = Type::array(combine.result.clone(), Length::Fixed(WORKGROUP));
        let slots = self.unit.add_global(&format!("{owner}_slots"), ty, GlobalKind::Workgroup);
        let mut code = Builder::new(format!("{owner}_fold"), combine.result.clone());
        let own = code.param("own", combine.result.clone());
        let [lane, lanes, place, gap] = ["lane", "lanes", "place", "gap"].map(|name| code.param(name, Type::U32));
        let slot = (&slots).element(&lane);
        code.push(assign(&slot, own));
        let (stride, declaration) = code.declaration("stride", LocalKind::Let, lanes.over(2));
        let combined = combine.call([slot.clone(), (&slots).element((&lane).plus((&stride).times(&gap)))]);
        let step: Block =
            vec![barrier(Builtin::WorkgroupBarrier), when((&place).below(&stride), [assign(slot, combined)])];
        code.push(looping(vec![declaration], (&stride).above(0), vec![update(&stride, BinaryOp::Divide, 2)], step));
        code.extend([barrier(Builtin::WorkgroupBarrier), returning(slots.element(lane.minus(place.times(gap))))]);
        self.unit.add_function(code)
    }
}
