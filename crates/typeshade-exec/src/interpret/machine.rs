//! Runs one invocation until it returns, or has to wait.

use std::sync::Arc;

use typeshade_diagnostics::Span;
use typeshade_ir::value::Value;
use typeshade_ir::{Builtin, Case, eval};

use super::checks::Slip;
use super::code::{Code, Op, Pause, has_error};
use super::memory::{Cell, Place};
use super::{AccessKind, Error, Interpreter, builtins};

pub enum Stop {
    Returned(Value),
    /// At a barrier or a derivative.
    Waits(Builtin, Span),
    Paused(Pause),
    Slipped(Box<Slip>),
}

pub struct Frame<'a> {
    pub code: Arc<Code<'a>>,
    /// The next operation.
    pub next: usize,
    pub first_cell: usize,
    pub first_reference: usize,
}

pub struct Invocation<'a> {
    /// The global invocation id in a compute entry, and the pixel in a fragment entry.
    pub id: Option<[u32; 3]>,
    pub cells: Vec<Value>,
    pub values: Vec<Value>,
    /// The reference arguments of each call stay here, under the places that it is working on.
    pub places: Vec<Place>,
    pub frames: Vec<Frame<'a>>,
    /// Whether its neighbours take derivatives, so that it must run on after a `discard`.
    pub is_in_quad: bool,
    pub is_discarded: bool,
}

impl<'a> Invocation<'a> {
    /// Whether both have stopped at one operation, through the same calls.
    pub fn is_in_step_with(&self, other: &Self) -> bool {
        self.frames.iter().map(|frame| frame.next).eq(other.frames.iter().map(|frame| frame.next))
    }

    fn pop(&mut self) -> Value {
        self.values.pop().unwrap_or_default()
    }

    pub fn top(&mut self) -> &mut Value {
        self.values.last_mut().expect("operands are flattened before their operation")
    }

    fn top_place(&mut self) -> &mut Place {
        self.places.last_mut().expect("a place is flattened before its use")
    }

    fn pop_place(&mut self) -> Place {
        self.places.pop().expect("a place is flattened before its use")
    }

    /// Replaces the last `count` values by `result`.
    fn replace(&mut self, count: usize, result: Value) {
        self.values.truncate(self.values.len() - count);
        self.values.push(result);
    }

    /// Starts a call whose arguments are on the stacks.
    fn enter(&mut self, code: Arc<Code<'a>>) -> Frame<'a> {
        let (first_cell, mut first_reference) = (self.cells.len(), self.places.len());
        self.cells.resize(first_cell + code.cell_count, Value::Void);
        for &(cell, is_reference) in code.params.iter().rev() {
            if is_reference { first_reference -= 1 } else { self.cells[first_cell + cell] = self.pop() }
        }
        Frame { code, next: 0, first_cell, first_reference }
    }
}

impl<'a> Interpreter<'a> {
    /// A host's argument lives in the cell of its parameter, even if that is a reference.
    pub(super) fn start(&self, code: Arc<Code<'a>>, arguments: Vec<Value>) -> Invocation<'a> {
        let first_cell = self.program.private_count();
        let mut cells: Vec<Value> = self.program.privates.iter().map(|&at| self.globals[at].clone()).collect();
        cells.resize(first_cell + code.cell_count, Value::Void);
        let mut places = Vec::new();
        for (&(cell, is_reference), argument) in code.params.iter().zip(arguments) {
            cells[first_cell + cell] = argument;
            places.extend(is_reference.then(|| Place::new(Cell::Own(first_cell + cell))));
        }
        let frames = vec![Frame { code, next: 0, first_cell, first_reference: 0 }];
        Invocation { id: None, cells, values: Vec::new(), places, frames, is_in_quad: false, is_discarded: false }
    }

    pub(super) fn resume(&mut self, it: &mut Invocation<'a>) -> Result<Stop, Error> {
        let Some(mut frame) = it.frames.pop() else { return Ok(Stop::Returned(Value::Void)) };
        let stop = self.run_from(it, &mut frame);
        if !matches!(stop, Ok(Stop::Returned(_))) {
            it.frames.push(frame);
        }
        stop
    }

    #[inline]
    fn run_from(&mut self, it: &mut Invocation<'a>, frame: &mut Frame<'a>) -> Result<Stop, Error> {
        loop {
            let (op, at) = (&frame.code.ops[frame.next], frame.code.origins[frame.next]);
            frame.next += 1;
            match *op {
                Op::Push(ref value) => it.values.push(value.clone()),
                Op::Pop => drop(it.pop()),
                Op::Get(cell) => it.values.push(it.cells[frame.first_cell + cell].clone()),
                Op::Set(cell) => it.cells[frame.first_cell + cell] = it.pop(),
                Op::PlaceOfLocal(cell) => it.places.push(Place::new(Cell::Own(frame.first_cell + cell))),
                Op::PlaceOfReference(number) => it.places.push(it.places[frame.first_reference + number].clone()),
                Op::PlaceOfGlobal(cell) => it.places.push(self.global_place(cell, at)?),
                Op::SpareIfOutside(cell, ty) => {
                    let mut place = it.pop_place();
                    if self.peek(&it.cells, &place).is_none() {
                        self.record(place.cell, place.element(), AccessKind::Read);
                        it.cells[frame.first_cell + cell] = Value::zero(ty).unwrap_or_default();
                        place = Place::new(Cell::Own(frame.first_cell + cell));
                    }
                    it.places.push(place);
                }
                Op::Jump(label) => frame.next = frame.code.targets[label],
                Op::JumpIf(expected, label) => {
                    if it.pop().as_bool() == Some(expected) {
                        frame.next = frame.code.targets[label];
                    }
                }
                Op::Switch(cases, first) => frame.next = frame.code.targets[first + chosen_case(cases, &it.pop())],
                Op::Repeat(label) => {
                    self.step(at)?;
                    frame.next = frame.code.targets[label];
                }
                Op::Call(id) => {
                    self.step(at)?;
                    let callee = it.enter(self.program.code(id));
                    it.frames.push(std::mem::replace(frame, callee));
                }
                Op::Return => {
                    let Some(caller) = it.frames.pop() else {
                        self.kernel.leave_loop(&mut it.cells);
                        return Ok(Stop::Returned(it.pop()));
                    };
                    it.cells.truncate(frame.first_cell);
                    it.places.truncate(frame.first_reference);
                    *frame = caller;
                }
                Op::Barrier(builtin) | Op::Derivative(builtin) => return Ok(Stop::Waits(builtin, at)),
                Op::Discard => {
                    it.is_discarded = true;
                    if !it.is_in_quad {
                        return Ok(Stop::Returned(Value::Void));
                    }
                }
                Op::Pause(pause) => return Ok(Stop::Paused(pause)),
                Op::Check(check) => {
                    if let Some(slip) = self.check(check, it, at) {
                        return Ok(Stop::Slipped(Box::new(slip)));
                    }
                }
                _ => self.execute(op, it, at)?,
            }
        }
    }

    /// The operations that need nothing of the running call.
    #[inline]
    fn execute(&mut self, op: &Op<'a>, it: &mut Invocation<'a>, at: Span) -> Result<(), Error> {
        match *op {
            Op::PlaceField(field) => it.top_place().descend(field.into()),
            Op::PlaceIndex => {
                let index = it.pop().as_integer().unwrap_or(-1);
                it.top_place().descend(index);
            }
            Op::PlaceSwizzle(swizzle) => it.top_place().select(swizzle),
            Op::CopyPlace => it.places.extend_from_within(it.places.len() - 1..),
            Op::Load(ty) => {
                let place = it.pop_place();
                it.values.push(self.load(&mut it.cells, &place, ty));
            }
            Op::Store => {
                let (place, value) = (it.pop_place(), it.pop());
                self.store(&mut it.cells, &place, value);
            }
            Op::Unary(op) => *it.top() = eval::unary(op, it.top()),
            Op::Binary(op) => {
                let (right, left) = (it.pop(), it.top());
                *left = eval::binary(op, left, &right);
            }
            Op::Convert(ty) => *it.top() = eval::convert(it.top(), ty),
            Op::Construct(ty, count) => {
                let built = eval::construct(ty, last(&it.values, count));
                it.replace(count, built.unwrap_or_default());
            }
            Op::Builtin(builtin, count) => {
                let result = builtins::of_values(builtin, last(&it.values, count));
                it.replace(count, result.ok_or_else(|| has_error(at))?);
            }
            Op::PlaceBuiltin(builtin, count, ty) => {
                let place = it.pop_place();
                let result = self.of_place(builtin, &mut it.cells, (&place, ty), last(&it.values, count), at)?;
                it.replace(count, result);
            }
            Op::Console(console) => {
                self.log(console, last(&it.values, console.values.len()), it.id, at);
                it.replace(console.values.len(), Value::Void);
            }
            Op::Fail(ref error) => return Err(Error::clone(error)),
            _ => self.mark(op, &mut it.cells),
        }
        Ok(())
    }

    fn mark(&mut self, op: &Op<'a>, cells: &mut [Value]) {
        match (op, &mut self.tracer) {
            (Op::EnterLoop(looped), Some(tracer)) => tracer.enter_loop(self.program.module, looped),
            (Op::EnterIteration, Some(tracer)) => tracer.enter_iteration(),
            (Op::LeaveIteration | Op::LeaveLoop, Some(tracer)) => tracer.leave_iteration(),
            (Op::EnterLoop(looped), None) => self.kernel.enter_loop(looped, cells),
            (Op::EnterIteration, None) => self.kernel.enter_iteration(),
            (Op::LeaveIteration, None) => self.kernel.leave_iteration(cells),
            (Op::LeaveLoop, None) => self.kernel.leave_loop(cells),
            _ => {}
        }
    }

    fn global_place(&self, cell: Cell, at: Span) -> Result<Place, Error> {
        match cell {
            Cell::Shared(position) if matches!(self.globals[position], Value::Void) => {
                Err(Error::fault(at, format!("`{}` was given no value", self.program.module.globals[position].name)))
            }
            _ => Ok(Place::new(cell)),
        }
    }
}

pub fn last(values: &[Value], count: usize) -> &[Value] {
    &values[values.len() - count..]
}

/// The position of the case that runs, or the number of cases if none does.
fn chosen_case(cases: &[Case], selector: &Value) -> usize {
    let is_chosen = |case: &Case| case.labels.iter().any(|label| label.as_integer() == selector.as_integer());
    let chosen = cases.iter().position(is_chosen).or_else(|| cases.iter().position(|case| case.labels.is_empty()));
    chosen.unwrap_or(cases.len())
}
