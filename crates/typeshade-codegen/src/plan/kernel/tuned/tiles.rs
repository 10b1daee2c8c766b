//! A workgroup for each square of cells. It goes through the inner loop a few iterations at a time: its invocations load
//! what those share into workgroup memory, and then each runs them for its own 4 by 4 cells.
//!
//! Those 16 are written out, since a driver that keeps a loop over them cannot hold them in registers. A cell past the
//! edge repeats the last one, and stores nothing.

use typeshade_analysis::schedule::{SharedLoad, Tiles, counter_at};
use typeshade_ir::build::{Builder, Callee, Operand, assign, barrier, construct, evaluate, returning, stmt, when};
use typeshade_ir::{
    BinaryOp, Block, Builtin, Expr, GlobalKind, Length, LocalId, LocalKind, Node, Scalar, Stmt, StmtKind, Type,
};

use super::plane::{Axis, axes, declare_layer};
use crate::plan::kernel::Planner;
use crate::plan::kernel::iteration::{BoundLoop, replace_continues};
use crate::plan::kernel::reduce::{pack, unpack};
use crate::plan::unit::EntryBuilder;

const QUAD: u32 = Tiles::QUAD;
pub const SIDE: u32 = QUAD * Tiles::LANES;

/// With fewer workgroups, an invocation for each cell keeps more of a GPU busy.
pub const FEWEST: u32 = 16;

struct Square<'a> {
    tiles: &'a Tiles,
    axes: Vec<Axis>,
    lane: Expr,
    /// Along each axis, the number of the workgroup's first cell, and of the invocation's.
    corner: [Expr; 2],
    own: [Expr; 2],
    /// Along each axis, the counters of the invocation's cells.
    counters: [Vec<Expr>; 2],
}

/// What a cell does before, in or after the inner loop.
struct Phase {
    /// It takes the kept variables unless it declares them, and then `inputs`.
    callee: Callee,
    /// Counters and shared loads.
    inputs: Vec<LocalId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Begin,
    Step,
    End,
}

impl Planner<'_> {
    pub(super) fn tiles(&mut self, bound: &mut BoundLoop, tiles: &Tiles) -> (EntryBuilder, String) {
        let kept = self.slot_type(&bound.name, "Kept", tiles.kept.iter().copied());
        let [begin, step, end] = [Role::Begin, Role::Step, Role::End].map(|role| self.phase(bound, tiles, role, &kept));
        let mut entry = self.tuned_entry(bound, "tiles", Tiles::LANES);
        let [group, lane] = entry.in_rows(Tiles::LANES);
        let code = &mut entry.code;
        let square = Square::new(code, tiles, axes(bound, &tiles.plane), &group, lane);
        let starts = cells().map(|cell| begin.callee.call(square.arguments(&begin, cell, &[], code)));
        let starts = construct(Type::array(kept, Length::Fixed(QUAD * QUAD)), starts);
        let states = code.variable("cells", starts);
        let state = |[column, row]: [u32; 2]| (&states).element(row * QUAD + column);

        let (range, depth) = (&tiles.inner.range, Tiles::depth(tiles.loads.iter().map(|load| &load.place.ty)));
        let count = code.constant("count", range.count());
        let stages = code.count_up("first", (0, &count), (BinaryOp::Add, depth), |code, first| {
            let counter =
                |step: Expr| counter_at(&range.start, range.step, &first.plus(step).at_most((&count).minus(1)));
            let staged = tiles.loads.iter().map(|load| self.stage_load(bound, &square, load, depth, &counter, code));
            let (memories, stores): (Vec<Expr>, Block) = staged.unzip();
            let (steps, declaration) = code.declaration("left_over", LocalKind::Const, (&count).minus(first));
            // With a constant bound, a driver unrolls it.
            let steps = code.count_up("step", (0, depth), (BinaryOp::Add, 1), |code, number| {
                let (quads, mut block) = square.quads(code, number, &memories);
                block.insert(0, when(number.equals(steps), [stmt(StmtKind::Break)]));
                if step.inputs.contains(&range.counter) {
                    code.function.locals[range.counter.0 as usize].kind = LocalKind::Const;
                    let init = Some(counter_at(&range.start, range.step, &first.plus(number)));
                    block.push(stmt(StmtKind::Let { local: range.counter, init }));
                }
                let call =
                    |cell| step.callee.call([vec![state(cell)], square.arguments(&step, cell, &quads, code)].concat());
                block.extend(cells().map(|cell| assign(state(cell), call(cell))));
                block
            });
            let wait = || barrier(Builtin::WorkgroupBarrier);
            stores.into_iter().chain([wait(), declaration, steps.located(tiles.inner.header), wait()]).collect()
        });
        code.push(stages.located(tiles.inner.header));

        let exists = |axis: usize, offset: u32| (&square.own[axis]).plus(offset).below(&square.axes[axis].size);
        for row in 0..QUAD {
            let finish =
                |cell| evaluate(end.callee.call([vec![state(cell)], square.arguments(&end, cell, &[], code)].concat()));
            let finished = (0..QUAD).map(|column| when(exists(0, column), [finish([column, row])]));
            code.push(when(exists(1, row), finished));
        }
        (entry, format!("a workgroup for every {SIDE} by {SIDE} cells, which share their loads."))
    }

    fn phase(&mut self, bound: &mut BoundLoop, tiles: &Tiles, role: Role, kept: &Type) -> Phase {
        let (name, body, result) = match role {
            Role::Begin => ("begin", &tiles.before, kept.clone()),
            Role::Step => ("step", &tiles.body, kept.clone()),
            Role::End => ("end", &tiles.after, Type::Void),
        };
        let mut code = self.function_of(bound, name, result);
        if role != Role::Begin {
            let values = unpack(&code.param("cell", kept.clone()), tiles.kept.len());
            tiles.kept.iter().zip(values).for_each(|(&local, value)| code.redeclare(local, LocalKind::Let, value));
        }
        let counters = tiles.plane.levels.iter().chain([&tiles.inner]).map(|level| level.range.counter);
        let is_used = |local: &LocalId| {
            body.iter().any(|it| Node::Stmt(it).any(|node| matches!(node, Node::Expr(it) if it.mentions(*local))))
        };
        let inputs: Vec<LocalId> = counters.chain(tiles.loads.iter().map(|load| load.value)).filter(is_used).collect();
        inputs.iter().for_each(|&input| _ = code.make_param(input));
        let result = (role != Role::End).then(|| pack(kept, tiles.kept.iter().map(|&local| code.read(local))));
        code.extend(body.iter().cloned());
        replace_continues(&mut code.function.body, &StmtKind::Return(result.clone()));
        code.extend(result.map(returning));
        bound.binder.bind(&mut code.function, self.unit);
        Phase { callee: self.unit.add_function(code), inputs }
    }

    /// Gives the workgroup memory of a load, and the statement with which each invocation fills one quad of it.
    fn stage_load(
        &mut self,
        bound: &mut BoundLoop,
        square: &Square,
        load: &SharedLoad,
        depth: u32,
        counter: &dyn Fn(Expr) -> Expr,
        code: &Builder,
    ) -> (Expr, Stmt) {
        let (levels, name) = (&square.tiles.plane.levels, self.source.function[load.value].name.clone());
        let layer = levels[2..].iter().map(|level| level.range.counter).filter(|&it| load.place.mentions(it));
        let mut function = self.function_of(bound, &format!("load_{name}"), load.place.ty.clone());
        for param in
            [levels[load.axis].range.counter, square.tiles.inner.range.counter].into_iter().chain(layer.clone())
        {
            function.make_param(param);
        }
        function.push(returning(&load.place).located(load.place.origin));
        bound.binder.bind(&mut function.function, self.unit);
        let function = self.unit.add_function(function);

        let quad_type = match load.place.ty {
            Type::Scalar(scalar @ (Scalar::F32 | Scalar::I32 | Scalar::U32)) => Type::Vector(scalar, QUAD as u8),
            ref ty => Type::array(ty.clone(), Length::Fixed(QUAD)),
        };
        let ty = Type::array(quad_type.clone(), Length::Fixed(depth * Tiles::PITCH));
        let memory = self.unit.add_global(&format!("{name}_tile"), ty, GlobalKind::Workgroup);
        // Neighbouring invocations load neighbouring addresses.
        let [step, quad] = if load.is_along_loop { [0, 1] } else { [1, 0] }.map(|axis| (&square.lane).component(axis));
        let values = (0..QUAD).map(|offset| {
            let number = (&square.corner[load.axis]).plus((&quad).times(QUAD)).plus(offset);
            let counters = [square.axes[load.axis].clamped_counter(number), counter(step.clone())];
            function.call(counters.into_iter().chain(layer.clone().map(|it| code.read(it))))
        });
        let store = assign((&memory).element((&step).times(Tiles::PITCH).plus(&quad)), construct(quad_type, values));
        (memory, if depth < Tiles::LANES { when(step.below(depth), [store]) } else { store })
    }
}

/// The column and the row of each of an invocation's cells.
fn cells() -> impl Iterator<Item = [u32; 2]> {
    (0..QUAD).flat_map(|row| (0..QUAD).map(move |column| [column, row]))
}

impl<'a> Square<'a> {
    fn new(code: &mut Builder, tiles: &'a Tiles, axes: Vec<Axis>, group: &Expr, lane: Expr) -> Self {
        declare_layer(code, &tiles.plane, &axes, group.component(2));
        let corner =
            [(0, "left"), (1, "top")].map(|(axis, name)| code.constant(name, group.component(axis).times(SIDE)));
        let own = [(0, "column"), (1, "row")]
            .map(|(axis, name)| code.constant(name, (&corner[axis]).plus((&lane).component(axis as u8).times(QUAD))));
        let counters = [0, 1].map(|axis| {
            let name = code.function[tiles.plane.levels[axis].range.counter].name.clone();
            let counter = |offset| {
                code.constant(&format!("{name}{offset}"), axes[axis].clamped_counter((&own[axis]).plus(offset)))
            };
            (0..QUAD).map(counter).collect()
        });
        Self { tiles, axes, lane, corner, own, counters }
    }

    /// Reads what the invocation's cells need of row `step` of `memories`.
    fn quads(&self, code: &mut Builder, step: &Expr, memories: &[Expr]) -> (Vec<Expr>, Block) {
        let read = |(load, memory): (&SharedLoad, &Expr)| {
            let quad = memory.element(step.times(Tiles::PITCH).plus((&self.lane).component(load.axis as u8)));
            code.declaration(&format!("{}_quad", code.function[load.value].name), LocalKind::Const, quad)
        };
        self.tiles.loads.iter().zip(memories).map(read).unzip()
    }

    /// The inputs of a phase, for one cell.
    fn arguments(&self, phase: &Phase, cell: [u32; 2], quads: &[Expr], code: &Builder) -> Vec<Expr> {
        let argument = |&input: &LocalId| {
            let axis = self.tiles.plane.levels[..2].iter().position(|level| level.range.counter == input);
            match (axis, self.tiles.loads.iter().zip(quads).find(|(load, _)| load.value == input)) {
                (Some(axis), _) => self.counters[axis][cell[axis] as usize].clone(),
                (_, Some((load, quad))) => quad.element(cell[load.axis]),
                _ => code.read(input),
            }
        };
        phase.inputs.iter().map(argument).collect()
    }
}
