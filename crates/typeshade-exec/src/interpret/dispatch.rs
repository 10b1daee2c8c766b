//! Runs a compute entry: one workgroup after another, with the invocations of each in step at its barriers.

use typeshade_diagnostics::Span;
use typeshade_ir::value::Value;
use typeshade_ir::{Entry, Extent, GlobalId, GlobalKind, IoBinding, Length, Literal, Stage, StageIo, Type};

use super::machine::{Invocation, Stop};
use super::{Error, ErrorKind, Interpreter};

/// Far above what any device offers. The invocations that wait at a barrier are all held at once.
const MAX_WORKGROUP_INVOCATIONS: u32 = 1 << 16;

/// Where an invocation stands in a dispatch.
#[derive(Clone, Copy)]
struct Position {
    workgroups: [u32; 3],
    workgroup: [u32; 3],
    size: [u32; 3],
    local: [u32; 3],
}

impl Position {
    fn global(self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.workgroup[axis].wrapping_mul(self.size[axis]).wrapping_add(self.local[axis]))
    }

    fn input(self, binding: &IoBinding) -> Value {
        let IoBinding::Builtin { name, .. } = *binding else { return Value::Void };
        let vector = |id: [u32; 3]| Value::from_components(id.map(Literal::U32));
        let ([x, y, z], [width, height, depth]) = (self.local, self.size);
        match name {
            "global_invocation_id" => vector(self.global()),
            "local_invocation_id" => vector(self.local),
            "workgroup_id" => vector(self.workgroup),
            "num_workgroups" => vector(self.workgroups),
            "local_invocation_index" | "subgroup_id" => (x + width * (y + height * z)).into(),
            "num_subgroups" => (width * height * depth).into(),
            "subgroup_size" => 1_u32.into(),
            _ => 0_u32.into(),
        }
    }
}

/// With `x` fastest.
fn grid([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    let depth = if width == 0 || height == 0 { 0 } else { depth };
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

impl<'a> Interpreter<'a> {
    /// Runs a compute entry.
    pub fn dispatch(&mut self, entry: &Entry, workgroups: [u32; 3]) -> Result<(), Error> {
        let function = &self.program.module[entry.function];
        if entry.stage != Stage::Compute {
            let message = format!("`{}` is no compute entry, so only a pipeline can run it", function.display_name);
            return Err(Error { kind: ErrorKind::NeedsGpu, message, at: function.origin });
        }
        self.initialize()?;
        let size = entry.workgroup_size.map(|extent| match extent {
            Extent::Fixed(extent) => extent,
            Extent::Override(id) => self.override_length(id),
        });
        if !(1..=MAX_WORKGROUP_INVOCATIONS).contains(&size.into_iter().fold(1, u32::saturating_mul)) {
            let message =
                format!("a workgroup needs 1 to {MAX_WORKGROUP_INVOCATIONS} invocations, but its size is {size:?}");
            return Err(Error::fault(function.origin, message));
        }
        for workgroup in grid(workgroups) {
            self.run_workgroup(entry, Position { workgroups, workgroup, size, local: [0; 3] })?;
        }
        Ok(())
    }

    fn run_workgroup(&mut self, entry: &Entry, position: Position) -> Result<(), Error> {
        self.reset_workgroup_memory()?;
        let code = self.program.code(entry.function);
        let mut round = Round::default();
        for position in grid(position.size).map(|local| Position { local, ..position }) {
            self.step(self.program.module[entry.function].origin)?;
            let inputs = entry.inputs.iter().map(|input| match input {
                StageIo::Value(binding) => position.input(binding),
                StageIo::Struct(fields) => Value::composite(fields.iter().map(|field| position.input(field))),
            });
            let mut invocation = self.start(code.clone(), inputs.collect());
            invocation.id = Some(position.global());
            round.add(self.resume(&mut invocation)?, invocation)?;
        }
        while !round.waiting.is_empty() {
            for (mut invocation, _) in std::mem::take(&mut round).waiting {
                round.add(self.resume(&mut invocation)?, invocation)?;
            }
        }
        Ok(())
    }

    fn override_length(&self, id: GlobalId) -> u32 {
        self.binding(id).and_then(Value::as_integer).map_or(0, |length| length as u32)
    }

    pub(super) fn reset_workgroup_memory(&mut self) -> Result<(), Error> {
        let globals = self.program.module.globals.values().enumerate();
        for (position, global) in globals.filter(|(_, global)| matches!(global.kind, GlobalKind::Workgroup)) {
            let ty = match &global.ty {
                Type::Array(array) if let Length::Override(id) = array.length => {
                    Type::array(array.element.clone(), Length::Fixed(self.override_length(id)))
                }
                ty => ty.clone(),
            };
            self.globals[position] = Value::zero(&ty).ok_or_else(|| Error::too_large(global.origin, &ty))?;
        }
        Ok(())
    }
}

/// The invocations of a workgroup that have run up to their next stop. They must all stop at the same one.
#[derive(Default)]
struct Round<'a> {
    waiting: Vec<(Invocation<'a>, Span)>,
    finished: Option<[u32; 3]>,
}

impl<'a> Round<'a> {
    fn add(&mut self, stop: Stop, invocation: Invocation<'a>) -> Result<(), Error> {
        let id = invocation.id.unwrap_or_default();
        let mut absent = self.finished;
        match stop {
            Stop::Returned(_) => (absent, self.finished) = (Some(id), Some(id)),
            Stop::Barrier(at) => {
                if self.waiting.first().is_some_and(|(first, _)| !first.is_in_step_with(&invocation)) {
                    absent = Some(id);
                }
                self.waiting.push((invocation, at));
            }
        }
        let (Some(absent), Some((first, at))) = (absent, self.waiting.first()) else { return Ok(()) };
        let first = first.id.unwrap_or_default();
        Err(Error::fault(*at, format!("invocation {first:?} waits at this barrier, but {absent:?} does not reach it")))
    }
}
