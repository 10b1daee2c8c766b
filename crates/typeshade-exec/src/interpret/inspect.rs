//! What a debugger sees of an invocation that has stopped.

use typeshade_diagnostics::Span;
use typeshade_ir::value::Value;
use typeshade_ir::{Expr, ExprKind, FunctionId, GlobalId, Local, LocalId};

use super::Interpreter;
use super::code::{Home, Op, Pause};
use super::machine::{Frame, Invocation};
use super::memory::{Cell, Place};
use super::team::Member;

/// An operation of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub function: FunctionId,
    /// It rises along the code, so only a loop goes back to a lower one.
    pub position: usize,
}

/// A place where a breakpoint can be.
#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub point: Point,
    pub at: Span,
    pub loop_depth: usize,
}

impl Member<'_> {
    /// The number of calls that are open.
    pub fn depth(&self) -> usize {
        self.invocation.frames.len()
    }

    /// Where the call at this depth stands, counted from 0 for the outermost. The span is generated before it starts.
    pub fn point(&self, depth: usize) -> Option<(Point, Span)> {
        let frame = self.invocation.frames.get(depth)?;
        let at = frame.next.checked_sub(1).map(|position| frame.code.origins[position]).unwrap_or_default();
        Some((Point { function: frame.code.function?, position: frame.next }, at))
    }
}

impl<'a> Interpreter<'a> {
    /// In the order of the code.
    pub fn statements(&mut self, function: FunctionId) -> Vec<Statement> {
        let code = self.program.code(function);
        let statement = |(position, op): (usize, &Op<'a>)| match *op {
            Op::Pause(Pause::Statement { loop_depth }) => Some(Statement {
                point: Point { function, position: position + 1 },
                at: code.origins[position],
                loop_depth,
            }),
            _ => None,
        };
        code.ops.iter().enumerate().filter_map(statement).collect()
    }

    /// What is in scope in the call at this depth, in the order of the declarations. Hidden namesakes are left out.
    pub fn variables(&self, member: &Member<'a>, depth: usize) -> Vec<(&'a Local, Value)> {
        let it = &member.invocation;
        let Some(frame) = it.frames.get(depth) else { return Vec::new() };
        let mut found: Vec<(&Local, Value)> = Vec::new();
        for variable in frame.code.variables.iter().filter(|it| it.scope.contains(&frame.next.saturating_sub(1))) {
            let place = match &variable.home {
                Home::Local(local) => Some(local_place(it, frame, *local)),
                Home::Place(place, cells) => self.named_place(it, frame, place, cells),
            };
            found.retain(|(outer, _)| outer.name != variable.local.name);
            found.push((variable.local, place.and_then(|place| self.shown(it, &place)).unwrap_or_default()));
        }
        found
    }

    /// `Void` for a resource that was given no value.
    pub fn global(&self, member: &Member<'a>, id: GlobalId) -> Value {
        self.global_cell(id).map(|cell| self.contents(&member.invocation.cells, cell).clone()).unwrap_or_default()
    }

    fn global_cell(&self, id: GlobalId) -> Option<Cell> {
        let position = self.program.module.globals.get_index_of(&id)?;
        Some(self.program.privates.binary_search(&position).map_or(Cell::Shared(position), Cell::Own))
    }

    /// Of an array that is pushed to, the room after its elements is no part.
    fn shown(&self, it: &Invocation<'a>, place: &Place) -> Option<Value> {
        let mut value = self.peek(&it.cells, place)?;
        if let Some(length) = self.kernel.pushed_length(place.cell).filter(|_| place.path.is_empty()) {
            value.resize(value.length().min(length as usize), &Value::Void);
        }
        Some(value)
    }

    /// `cells` holds the indexes of `place`, from the outermost on.
    fn named_place(&self, it: &Invocation<'a>, frame: &Frame<'a>, place: &Expr, cells: &[usize]) -> Option<Place> {
        let (whole, rest, index) = match &place.kind {
            ExprKind::Local(local) => return Some(local_place(it, frame, *local)),
            ExprKind::Global(id) => return self.global_cell(*id).map(Place::new),
            ExprKind::Field(whole, field) => (whole, cells, i64::from(*field)),
            ExprKind::Index(whole, _) => (whole, &cells[1..], it.cells[frame.first_cell + cells[0]].as_integer()?),
            ExprKind::Swizzle(whole, swizzle) => {
                let mut place = self.named_place(it, frame, whole, cells)?;
                place.select(*swizzle);
                return Some(place);
            }
            _ => return None,
        };
        let mut place = self.named_place(it, frame, whole, rest)?;
        place.descend(index);
        Some(place)
    }
}

fn local_place(it: &Invocation<'_>, frame: &Frame<'_>, local: LocalId) -> Place {
    let mut references = frame.code.params.iter().filter(|(_, is_reference)| *is_reference);
    match references.position(|&(cell, _)| cell == local.0 as usize) {
        Some(number) => it.places[frame.first_reference + number].clone(),
        None => Place::new(Cell::Own(frame.first_cell + local.0 as usize)),
    }
}
