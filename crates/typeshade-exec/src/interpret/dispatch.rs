//! Runs a compute entry: one workgroup after another, with the invocations of each in step at its barriers.

use typeshade_ir::value::Value;
use typeshade_ir::{Entry, Extent, GlobalId, GlobalKind, IoBinding, Length, Literal, Stage, StageIo, Type};

use super::machine::Invocation;
use super::races::Races;
use super::team::Team;
use super::{Error, ErrorKind, Interpreter};

/// Far above what any device offers. They are all held at once.
const MAX_WORKGROUP_INVOCATIONS: u32 = 1 << 16;

/// Where an invocation stands in a dispatch.
#[derive(Clone, Copy)]
pub struct Position {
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
        for start in self.workgroups(entry, workgroups)? {
            let mut team = self.workgroup(entry, start)?;
            self.finish(&mut team)?;
        }
        Ok(())
    }

    /// Where each workgroup of a dispatch starts.
    pub fn workgroups(
        &mut self,
        entry: &Entry,
        workgroups: [u32; 3],
    ) -> Result<impl Iterator<Item = Position> + use<>, Error> {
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
        self.races = self.program.mode.is_checked.then(Races::default);
        Ok(grid(workgroups).map(move |workgroup| Position { workgroups, workgroup, size, local: [0; 3] }))
    }

    /// The invocations of the next workgroup.
    pub fn workgroup(&mut self, entry: &Entry, position: Position) -> Result<Team<'a>, Error> {
        self.reset_workgroup_memory()?;
        self.races.iter_mut().for_each(Races::start_workgroup);
        let (code, mut invocations) = (self.program.code(entry.function), Vec::new());
        for position in grid(position.size).map(|local| Position { local, ..position }) {
            self.step(self.program.module[entry.function].origin)?;
            let inputs = entry.inputs.iter().map(|input| match input {
                StageIo::Value(binding) => position.input(binding),
                StageIo::Struct(fields) => Value::composite(fields.iter().map(|field| position.input(field))),
            });
            let mut invocation = self.start(code.clone(), inputs.collect());
            invocation.id = Some(position.global());
            invocations.push(invocation);
        }
        Ok(Team::new(invocations))
    }

    /// Invocations of a vertex or a fragment entry, each with its id and its arguments. Four are a quad.
    pub fn stage(&mut self, entry: &Entry, inputs: Vec<([u32; 3], Vec<Value>)>) -> Result<Team<'a>, Error> {
        self.initialize()?;
        self.step(self.program.module[entry.function].origin)?;
        let (code, is_in_quad) = (self.program.code(entry.function), inputs.len() == 4);
        let start = |(id, arguments)| Invocation { id: Some(id), is_in_quad, ..self.start(code.clone(), arguments) };
        Ok(Team::new(inputs.into_iter().map(start)))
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
