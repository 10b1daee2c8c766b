//! The pass of one level of a reduction's tree.

use typeshade_ir::build::{Builder, Operand, assign, barrier, either, looping, returning, update, when};
use typeshade_ir::{BinaryOp, Block, Builtin, Expr, FunctionId, LocalKind, Stmt, Type};

use super::{BLOCK, Tree, subgroups};
use crate::plan::kernel::iteration::LIGHT_RUN;
use crate::plan::kernel::{Looped, Planner};
use crate::plan::unit::{EntryBuilder, Position};

/// Gives the slots of several numbers, after the statements that load what they need.
type Whole<'a> = &'a dyn Fn(&[Expr], &mut Builder) -> (Block, Vec<Expr>);

/// One level's pass.
pub struct Level<'a> {
    pub name: String,
    /// Gives the slot of a number below `count`.
    pub slot: &'a dyn Fn(Expr) -> Expr,
    pub whole: Whole<'a>,
    pub count: Expr,
    /// Where its results start.
    pub output: Expr,
    pub lanes: u32,
    /// Whether the slots may be combined in any order.
    pub is_free: bool,
}

impl Planner<'_> {
    pub(super) fn level(&mut self, looped: Looped, tree: &Tree, level: &Level, has_subgroups: bool) -> FunctionId {
        let Level { count, lanes, .. } = level;
        let name = if has_subgroups { format!("{}_subgroups", level.name) } else { level.name.clone() };
        let mut entry = EntryBuilder::new(Builder::new(&name, Type::Void), tree.workgroup, looped.step.header());
        let Position { workgroup, lane, grid } = entry.position();
        let (lane, subgroup) =
            if has_subgroups { subgroups::numbered(&mut entry, self.unit) } else { (lane, 1.expr()) };
        let code = &mut entry.code;
        code.extend(tree.hidden_zero.as_ref().map(|zero| assign(zero, grid.component(2).minus(1))));
        let (block, place) = match tree.workgroup / lanes {
            1 => (workgroup.clone(), lane.clone()),
            blocks => (
                code.constant("block", (&workgroup).times(blocks).plus((&lane).over(*lanes))),
                code.constant("place", (&lane).op(BinaryOp::Remainder, *lanes)),
            ),
        };
        let first = code.constant("first", (&block).times(BLOCK).plus(&place));
        let mut own = (&tree.shared).element(&lane);
        if level.is_free {
            let value = level.in_any_order(tree, [&workgroup, &lane, &block, &first], code);
            code.push(assign(&own, value));
        } else {
            let fold = self.in_tree_order(tree, level, &name, [&first, &own], code);
            code.push(fold);
        }
        let (stride, declaration) = code.declaration("stride", LocalKind::Let, lanes / 2);
        let combined = tree.combine.call([own.clone(), (&tree.shared).element((&lane).plus(&stride))]);
        let step = vec![barrier(Builtin::WorkgroupBarrier), when((&place).below(&stride), [assign(&own, combined)])];
        let halve = || vec![update(&stride, BinaryOp::Divide, 2)];
        if has_subgroups {
            code.extend([
                declaration,
                looping(Vec::new(), (&stride).op(BinaryOp::GreaterEqual, subgroup), halve(), step),
            ]);
            own = code.variable("own", own);
            let combined =
                assign(&own, tree.combine.call([own.clone(), subgroups::shuffled_down(own.clone(), &stride)]));
            code.push(looping(Vec::new(), (&stride).above(0), halve(), vec![combined]));
        } else {
            code.push(looping(vec![declaration], (&stride).above(0), halve(), step));
        }
        let leads = place.equals(0).op(BinaryOp::And, first.below(count));
        code.push(when(leads, [assign((&tree.results).element((&level.output).plus(block)), own)]));
        self.unit.add_entry(entry)
    }

    /// Stores in `own` the lane's slots of its block, folded. They start at `first`.
    fn in_tree_order(
        &mut self,
        tree: &Tree,
        level: &Level,
        name: &str,
        [first, own]: [&Expr; 2],
        code: &mut Builder,
    ) -> Stmt {
        let mut or_identity = Builder::new(format!("{name}_slot"), tree.slot.clone());
        let number = or_identity.param("k", Type::U32);
        or_identity.extend([
            when((&number).below(&level.count), [returning((level.slot)(number))]),
            returning(&tree.identity),
        ]);
        let or_identity = self.unit.add_function(or_identity);
        if level.lanes == BLOCK {
            return assign(own, or_identity.call([first.clone()]));
        }
        let numbers: Vec<Expr> = (0..BLOCK).step_by(level.lanes as usize).map(|offset| first.plus(offset)).collect();
        let partial = (Block::new(), numbers.iter().map(|number| or_identity.call([number.clone()])).collect());
        let [whole, partial] = [(level.whole)(&numbers, code), partial].map(|(mut block, slots)| {
            let folded = tree.fold_by_halves(slots, level.lanes, code, &mut block);
            [block, vec![assign(own, folded)]].concat()
        });
        either(first.plus(BLOCK - level.lanes).below(&level.count), whole, partial)
    }
}

impl Level<'_> {
    /// Gives a lane's part of its block. In a full workgroup any iterations may stand for those, so neighbouring lanes
    /// take neighbouring ones.
    fn in_any_order(&self, tree: &Tree, [workgroup, lane, block, first]: [&Expr; 4], code: &mut Builder) -> Expr {
        let (part, length) = (code.variable("part", &tree.identity), tree.per_workgroup(self.lanes));
        let add = |value: Expr| assign(&part, tree.combine.call([part.clone(), value]));
        let start = code.constant("start", workgroup.times(length));
        let whole = code.count_up("round", (0, BLOCK / self.lanes / LIGHT_RUN), (BinaryOp::Add, 1), |code, round| {
            let number = (&start).plus(round.times(tree.workgroup * LIGHT_RUN)).plus(lane);
            let (number, declaration) = code.declaration("k", LocalKind::Const, number);
            let numbers: Vec<Expr> = (0..LIGHT_RUN).map(|step| (&number).plus(step * tree.workgroup)).collect();
            let (mut loads, slots) = (self.whole)(&numbers, code);
            let folded = tree.fold_by_halves(slots, tree.workgroup, code, &mut loads);
            [vec![declaration], loads, vec![add(folded)]].concat()
        });
        let end = block.plus(1).times(BLOCK).at_most(&self.count);
        let partial =
            code.count_up("k", (first, end), (BinaryOp::Add, self.lanes), |_, k| vec![add((self.slot)(k.clone()))]);
        code.push(either(start.plus(length - 1).below(&self.count), [whole], [partial]));
        part
    }
}

impl Tree {
    /// Declares the `slots`, which are `gap` apart, in `block`. Gives their combination.
    fn fold_by_halves(&self, slots: Vec<Expr>, gap: u32, code: &mut Builder, block: &mut Block) -> Expr {
        let declared = (0..)
            .zip(slots)
            .map(|(step, slot)| code.declaration(&format!("slot{}", step * gap), LocalKind::Const, slot));
        let (mut values, declarations): (Vec<Expr>, Block) = declared.unzip();
        block.extend(declarations);
        while values.len() > 1 {
            let upper = values.split_off(values.len() / 2);
            values = values.into_iter().zip(upper).map(|pair| self.combine.call(<[Expr; 2]>::from(pair))).collect();
        }
        values.swap_remove(0)
    }
}
