//! Finds an inner loop in which some loads are the same for a whole row of cells, and others for a whole column.

use typeshade_analysis::schedule::{Plane, SharedLoad, Tiles, element_of};
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{Block, Child, Expr, LocalId, LocalKind, OrderedSet, StmtKind, Type};

use super::super::Scheduler;
use super::super::counting::Counted;
use super::strides::Stride;
use crate::code;

/// The most that a cell keeps through the loop. An invocation holds it 16 times, in registers.
const KEPT_BYTES: u64 = 48;

/// Fewer iterations between two barriers would not pay for them.
const LEAST_DEPTH: u32 = 4;

impl Scheduler<'_> {
    pub(super) fn tiles(&mut self, plane: &Plane, mut body: Block) -> Option<Tiles> {
        self.promote(&mut body);
        let position = body.iter().position(|stmt| !self.may_be_repeated(std::slice::from_ref(stmt)))?;
        let counted = self.closed_form(code::as_loop(&body[position])?)?;
        let is_plain = counted.before.is_empty() && counted.premises.is_empty() && !code::breaks(&counted.body);
        (is_plain && !self.stores_in(&counted.body) && self.has_short_loops(&counted.body)).then_some(())?;
        (1..plane.levels.len()).find_map(|second| {
            let mut plane = plane.clone();
            plane.levels.swap(1, second);
            self.tiles_on(plane, &body, position, counted.clone())
        })
    }

    fn tiles_on(&mut self, plane: Plane, cell: &Block, position: usize, counted: Counted) -> Option<Tiles> {
        let Counted { level: mut inner, mut body, .. } = counted;
        let (constants, mut varying) = (self.constants_in(cell), code::varying(self.effects, cell));
        let counters = [0, 1].map(|axis| plane.levels[axis].range.counter);
        for end in [&mut inner.range.start, &mut inner.range.bound] {
            *end = self.written_out(end, &constants);
            self.is_uniform(end, &(&varying | &OrderedSet::from_iter(counters))).then_some(())?;
        }
        varying.shift_remove(&inner.range.counter);
        let constants = [constants, self.constants_in(&body)].concat();
        let mut finder = Finder { counters, inner: inner.range.counter, constants, varying, loads: Vec::new() };
        body.iter_mut().for_each(|stmt| stmt.children_mut(|child| finder.visit(self, child)));
        let loads = finder.loads;
        [0, 1].iter().all(|&axis| loads.iter().any(|load| load.axis == axis)).then_some(())?;

        self.drop_unused(&mut body, &OrderedSet::default());
        let (mut before, after) = (cell[..position].to_vec(), cell[position + 1..].to_vec());
        let used = &code::used(self.effects, &body) | &code::used(self.effects, &after);
        self.drop_unused(&mut before, &used);
        let kept = Vec::from_iter(&code::declared(&before) & &used);
        let bytes: u64 = kept.iter().map(|&it| layout::stride(&self.function[it].ty, Space::Storage)).sum();
        (1..=KEPT_BYTES).contains(&bytes).then_some(Tiles { plane, before, inner, body, after, loads, kept })
    }

    /// Leaves out the constants that served only the shared loads.
    fn drop_unused(&self, block: &mut Block, used_later: &OrderedSet<LocalId>) {
        let mut used = used_later.clone();
        for position in (0..block.len()).rev() {
            match &block[position].kind {
                StmtKind::Let { local, init: Some(value) }
                    if !used.contains(local) && !self.effects.is_observable(value) =>
                {
                    block.remove(position);
                }
                _ => used.extend(code::used(self.effects, &block[position..=position])),
            }
        }
    }
}

/// Puts a local in the place of each load that can be shared.
struct Finder {
    counters: [LocalId; 2],
    inner: LocalId,
    constants: Block,
    varying: OrderedSet<LocalId>,
    loads: Vec<SharedLoad>,
}

impl Finder {
    fn visit(&mut self, scheduler: &mut Scheduler<'_>, child: Child<&mut Expr, &mut Block>) {
        match child {
            Child::Block(block) => {
                block.iter_mut().for_each(|stmt| stmt.children_mut(|child| self.visit(scheduler, child)));
            }
            Child::Expr(expr) => match self.shared(scheduler, expr) {
                Some(value) => *expr = scheduler.read(value),
                None => expr.children_mut(|child| self.visit(scheduler, child)),
            },
        }
    }

    fn shared(&mut self, scheduler: &mut Scheduler<'_>, expr: &Expr) -> Option<LocalId> {
        (matches!(expr.ty, Type::Scalar(_) | Type::Vector(..)) && element_of(expr).is_some()).then_some(())?;
        let place = scheduler.written_out(expr, &self.constants);
        if let Some(known) = self.loads.iter().find(|load| load.place.is_same(&place)) {
            return Some(known.value);
        }
        let axis = match self.counters.map(|counter| place.mentions(counter)) {
            [true, false] => 0,
            [false, true] => 1,
            _ => return None,
        };
        let depth = Tiles::depth(self.loads.iter().map(|load| &load.place.ty).chain([&place.ty]));
        let is_steady = scheduler.is_steady(&place, &self.varying);
        (is_steady && place.mentions(self.inner) && depth >= LEAST_DEPTH).then_some(())?;
        let is_along_loop = scheduler.strides(self.inner, &[]).of(element_of(&place)?.1) == Stride::Near;
        let name = scheduler.function[place.root()?.local()?].name.clone();
        let value = scheduler.local(&name, place.ty.clone(), LocalKind::Const);
        self.loads.push(SharedLoad { place, value, axis, is_along_loop });
        Some(value)
    }
}
