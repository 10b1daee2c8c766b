//! Places, and reading and writing them.

use smallvec::SmallVec;
use typeshade_ir::value::Value;
use typeshade_ir::{Swizzle, Type, eval};

use super::{AccessKind, Interpreter};

/// Where a whole variable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// Among the cells of one invocation: its module variables, and then the locals of each call.
    Own(usize),
    /// Among the interpreter's globals.
    Shared(usize),
}

pub type Path = SmallVec<[i64; 4]>;

#[derive(Clone)]
pub struct Place {
    pub cell: Cell,
    /// Fields and indexes, which may be out of range.
    pub path: Path,
    pub swizzle: Option<Swizzle>,
}

impl Place {
    pub fn new(cell: Cell) -> Self {
        Self { cell, path: SmallVec::new(), swizzle: None }
    }

    pub fn descend(&mut self, index: i64) {
        let lane = |swizzle: Swizzle| swizzle.lanes().get(usize::try_from(index).ok()?).map(|&lane| i64::from(lane));
        self.path.push(self.swizzle.take().map_or(Some(index), lane).unwrap_or(-1));
    }

    pub fn select(&mut self, lanes: Swizzle) {
        let through = |outer: Swizzle| {
            Swizzle::new(lanes.lanes().iter().filter_map(|&lane| outer.lanes().get(usize::from(lane)).copied()))
        };
        self.swizzle = Some(self.swizzle.map_or(lanes, through));
    }

    /// The first field or index.
    pub fn element(&self) -> Option<i64> {
        self.path.first().copied()
    }

    pub fn read(&self, variable: &Value) -> Option<Value> {
        let mut value = variable;
        for &index in &self.path {
            let index = usize::try_from(index).ok()?;
            if let Value::Vector(_) | Value::Words(_) = value {
                return value.part(index);
            }
            value = value.parts().get(index)?;
        }
        Some(self.swizzle.map_or_else(|| value.clone(), |swizzle| eval::swizzle(value, swizzle)))
    }

    fn write(&self, variable: &mut Value, value: Value) -> Option<()> {
        let mut target = variable;
        for &index in &self.path {
            let index = usize::try_from(index).ok()?;
            if let Value::Vector(_) | Value::Words(_) = target {
                return target.set_part(index, value);
            }
            target = target.parts_mut().get_mut(index)?;
        }
        match (self.swizzle, target) {
            (Some(swizzle), Value::Vector(vector)) => {
                swizzle.lanes().iter().zip(value.components()).for_each(|(&lane, x)| vector.set_lane(lane.into(), x));
            }
            (_, target) => *target = value,
        }
        Some(())
    }
}

impl Interpreter<'_> {
    pub(super) fn variable<'v>(&'v mut self, cells: &'v mut [Value], cell: Cell) -> &'v mut Value {
        match cell {
            Cell::Own(position) => &mut cells[position],
            Cell::Shared(position) => &mut self.globals[position],
        }
    }

    pub(super) fn contents<'v>(&'v self, cells: &'v [Value], cell: Cell) -> &'v Value {
        match cell {
            Cell::Own(position) => &cells[position],
            Cell::Shared(position) => &self.globals[position],
        }
    }

    /// The value at a place, without counting as an access.
    pub(super) fn peek(&self, cells: &[Value], place: &Place) -> Option<Value> {
        place.read(self.contents(cells, place.cell))
    }

    pub(super) fn load(&mut self, cells: &mut [Value], place: &Place, ty: &Type) -> Value {
        self.record(place.cell, place.element(), AccessKind::Read);
        self.peek(cells, place).unwrap_or_else(|| Value::zero(ty).unwrap_or_default())
    }

    pub(super) fn store(&mut self, cells: &mut [Value], place: &Place, value: Value) {
        self.record(place.cell, place.element(), AccessKind::Write);
        if place.write(self.variable(cells, place.cell), value).is_some() {
            self.kernel.note_write(place);
        }
    }

    pub(super) fn record(&mut self, cell: Cell, element: Option<i64>, kind: AccessKind) {
        if let Some(tracer) = &mut self.tracer {
            tracer.record(cell, element, kind);
        }
    }
}
