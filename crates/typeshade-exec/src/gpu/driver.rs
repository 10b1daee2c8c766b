//! Takes the steps of a plan.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;
use typeshade_ir::layout::{Layout, Space};
use typeshade_ir::plan::{
    EntryLayout, GpuPlan, MAX_ITERATIONS, Override, ParameterKind, Pass, Resource, Step, Tuned, ValueField, ValueName,
    Workgroups, grid,
};
use typeshade_ir::value::{Collection, Texture, Value, Vector};
use typeshade_ir::{Literal, Scalar};

use super::bindings::{Bindings, Made};
use super::pipeline::Pipeline;
use super::queue::{Dispatch, DispatchSize, Timestamps};
use super::{Argument, Finished, Gpu, Launch, STORAGE, bytes, doubles, unavailable};
use crate::error::{ErrorKind, RunError};
use crate::run::Tuning;
use crate::table::Table;

/// A long time loop is sent in parts, so that its buffers are freed and the GPU works meanwhile.
const MOST_WAITING: usize = 2048;

struct Driver<'a, 't> {
    gpu: &'a Gpu,
    table: &'a mut Table<'t>,
    plan: &'t GpuPlan,
    arguments: &'a [Argument],
    launch: &'a Launch,
    /// One for each resource of the plan, once a step has named it.
    made: Vec<Option<Made>>,
    /// What each buffer of values holds.
    filled: Vec<Vec<u8>>,
    /// Whether a repeat may have changed what a resource is made from.
    is_stale: Vec<bool>,
    bindings: Bindings,
    /// By the position of a step, and whether its pass is a tuned one.
    pipelines: FxHashMap<(usize, bool), Pipeline>,
    /// Not yet submitted.
    waiting: Vec<Dispatch>,
    dispatches: u32,
    width: u64,
    timestamps: Vec<Option<Timestamps>>,
}

pub fn run(gpu: &Gpu, table: &mut Table, arguments: &[Argument], launch: &Launch) -> Result<Finished, RunError> {
    let described = table.plan;
    for (parameter, argument) in arguments.iter().enumerate() {
        match (argument, &described.parameters[parameter].kind) {
            (Argument::Value(value), _) => table.enter(parameter, value),
            (Argument::Resident(array), ParameterKind::Array { length, .. }) => table.set(length, array.length.into()),
            (Argument::Resident(_), _) => {}
        }
    }
    table.check()?;
    let no_form = || RunError::new(ErrorKind::Unsupported, described.reason.clone().unwrap_or_default());
    let plan = described.gpu.as_ref().ok_or_else(no_form)?;
    let limits = gpu.device.limits();
    let most_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    if let Some(reason) = table.preflight(most_bytes, launch.may_decline)? {
        return Err(RunError::new(ErrorKind::Unsupported, reason));
    }
    let made = vec![None; plan.resources.len()];
    let mut driver = Driver {
        gpu,
        table,
        plan,
        arguments,
        launch,
        made,
        filled: vec![Vec::new(); plan.resources.len()],
        is_stale: vec![false; plan.resources.len()],
        width: 0,
        bindings: Bindings::default(),
        pipelines: FxHashMap::default(),
        waiting: Vec::new(),
        dispatches: 0,
        timestamps: Vec::new(),
    };
    let mut next = 0;
    while let Some(step) = plan.steps.get(next) {
        next = driver.take(next, step)?;
    }
    driver.finish()
}

impl Driver<'_, '_> {
    /// Gives the position of the next step.
    fn take(&mut self, position: usize, step: &Step) -> Result<usize, RunError> {
        match step {
            Step::Host(call) => self.table.call(call)?,
            Step::Dispatch { pass, resources, workgroups, width } => {
                self.width = self.width.max(width.as_ref().map_or(0, |width| self.table.number(width) as u64));
                let tuned = self.plan.tuned.iter().find(|tuned| tuned.step == position && self.takes(tuned));
                let size = match tuned.and_then(|tuned| tuned.workgroups.as_ref()) {
                    Some(extents) => {
                        Some(DispatchSize::Direct(extents.each_ref().map(|it| self.table.number(it) as u32)))
                    }
                    None => self.size_of(workgroups)?,
                };
                let (pass, resources) =
                    tuned.map_or((&self.plan.passes[*pass], resources), |it| (&it.pass, &it.resources));
                if let Some(size) = size {
                    self.dispatch((position, tuned.is_some()), pass, resources, size)?;
                }
            }
            Step::Skip { unless: Some(value), .. } if self.table.number(value) != 0.0 => {}
            Step::Skip { count, .. } => return Ok(position + 1 + count),
            Step::Repeat { count } => {
                self.is_stale.fill(true);
                if self.waiting.len() >= MOST_WAITING {
                    self.gpu.wait()?;
                    self.submit();
                }
                return Ok(position - count);
            }
            Step::Download { resource, size, fields } => {
                let bytes = self.read(*resource, *size)?;
                for field in fields {
                    self.table.set(&field.value, bytes::read(&bytes, field.offset, &field.layout));
                }
            }
            Step::Grow { parameter, length } => self.grow(*parameter, self.table.number(length) as u32)?,
            Step::Collect { parameter, resource, count, entry } => {
                self.collect(*parameter, *resource, count, *entry)?
            }
        }
        Ok(position + 1)
    }

    fn takes(&self, tuned: &Tuned) -> bool {
        let is_set = |value: &ValueName| self.table.number(value) != 0.0;
        let is_wanted = match self.launch.tuning {
            Tuning::WhereFaster => tuned.pays.iter().all(is_set) && !(tuned.cooperates && self.gpu.is_emulated),
            Tuning::Always => true,
            Tuning::Never => false,
        };
        is_wanted && tuned.workgroups.iter().flatten().all(is_set) && self.gpu.check_limits(&tuned.pass, &[]).is_ok()
    }

    /// `None` when there is nothing to do.
    fn size_of(&mut self, workgroups: &Workgroups) -> Result<Option<DispatchSize>, RunError> {
        let size = match workgroups {
            Workgroups::One => DispatchSize::Direct([1; 3]),
            Workgroups::Count { count, per } => {
                let count = self.table.number(count) as u32;
                if count > MAX_ITERATIONS {
                    return Err(unavailable(format!(
                        "a loop has {count} iterations, and a GPU runs at most {MAX_ITERATIONS}"
                    )));
                }
                if count == 0 {
                    return Ok(None);
                }
                let [x, y] = grid(count.div_ceil(*per));
                DispatchSize::Direct([x, y, 1])
            }
            Workgroups::Indirect { resource } => DispatchSize::Indirect(self.buffer(*resource)?),
            Workgroups::Caller => {
                let most = self.gpu.device.limits().max_compute_workgroups_per_dimension;
                if let Some(count) = self.launch.workgroups.iter().find(|&&count| count > most) {
                    return Err(unavailable(format!(
                        "{count} workgroups in one dimension are more than this GPU's {most}"
                    )));
                }
                DispatchSize::Direct(self.launch.workgroups)
            }
        };
        Ok(Some(size))
    }

    fn dispatch(
        &mut self,
        key: (usize, bool),
        pass: &Pass,
        resources: &[usize],
        size: DispatchSize,
    ) -> Result<(), RunError> {
        if !self.pipelines.contains_key(&key) {
            let chosen =
                |it: &Override| self.launch.constants.iter().rfind(|(name, _)| *name == it.name).map(|it| it.1);
            let overrides: Vec<_> =
                self.table.plan.overrides.iter().map(|it| (it, chosen(it).unwrap_or(it.default))).collect();
            self.pipelines.insert(key, self.gpu.pipeline(pass, &overrides)?);
        }
        let made: Vec<Made> = resources.iter().map(|&resource| self.resource(resource)).collect::<Result<_, _>>()?;
        let pipeline = &self.pipelines[&key];
        let groups = self.bindings.groups(self.gpu, pass, pipeline, &made);
        self.waiting.push(Dispatch { groups, pipeline: pipeline.compute.clone(), size });
        self.dispatches += 1;
        Ok(())
    }

    fn grow(&mut self, parameter: usize, length: u32) -> Result<(), RunError> {
        let described = &self.table.plan.parameters[parameter];
        let ParameterKind::Array { layout: Layout::Array { stride, .. }, length: room, .. } = &described.kind else {
            unreachable!("the plan names an array")
        };
        let resource = self.plan.resources.iter().position(|it| *it == Resource::Argument { parameter });
        let Some(resource) = resource.filter(|_| f64::from(length) > self.table.number(room)) else { return Ok(()) };
        let size = u64::from(length) * stride;
        let larger = self.gpu.buffer(&format!("`{}`", described.name), size, &[], STORAGE)?;
        if let Some(Made::Buffer(buffer, _)) = &self.made[resource] {
            self.gpu.copy(buffer, &larger);
        }
        self.made[resource] = Some(Made::Buffer(larger, size));
        self.table.set(room, length.into());
        Ok(())
    }

    fn collect(
        &mut self,
        parameter: usize,
        resource: usize,
        count: &ValueName,
        entry: EntryLayout,
    ) -> Result<(), RunError> {
        let (mut collection, key, value_layout) = self.collection(parameter);
        let bytes = self.read(resource, self.table.number(count) as u64 * entry.stride)?;
        for added in bytes.chunks(entry.stride as usize) {
            let value =
                value_layout.as_ref().zip(entry.value_offset).map(|(layout, at)| bytes::read(added, at, layout));
            Arc::make_mut(&mut collection)
                .insert(Literal::from_word(key, bytes::read_word(added, 0)), value.unwrap_or_default());
        }
        self.table.enter(parameter, &Value::Collection(collection));
        Ok(())
    }

    /// What a `Set` or a `Map` holds by now, with the type of its keys and the layout of its values.
    fn collection(&self, parameter: usize) -> (Arc<Collection>, Scalar, Option<Layout>) {
        match &self.table.plan.parameters[parameter].kind {
            ParameterKind::Collection { key: Layout::Scalar { scalar, .. }, value_layout, value, .. }
                if let Value::Collection(collection) = self.table.get(value) =>
            {
                (collection.clone(), *scalar, value_layout.clone())
            }
            _ => unreachable!("the plan names a collection"),
        }
    }

    fn submit(&mut self) {
        if !self.waiting.is_empty() {
            self.bindings.flush(self.gpu);
            self.timestamps.push(self.gpu.submit(&std::mem::take(&mut self.waiting)));
        }
    }

    fn read(&mut self, resource: usize, size: u64) -> Result<Vec<u8>, RunError> {
        self.submit();
        self.gpu.read(&self.buffer(resource)?, size)
    }

    fn buffer(&mut self, resource: usize) -> Result<wgpu::Buffer, RunError> {
        match self.resource(resource)? {
            Made::Buffer(buffer, _) => Ok(buffer),
            _ => unreachable!("the plan names a buffer"),
        }
    }

    fn resource(&mut self, resource: usize) -> Result<Made, RunError> {
        let (described, is_stale) = (&self.plan.resources[resource], std::mem::take(&mut self.is_stale[resource]));
        let is_outdated = match (described, &self.made[resource]) {
            (_, Some(made)) if !is_stale => return Ok(made.clone()),
            (Resource::Values { fields, .. }, _) => {
                let bytes = self.bytes_of(fields)?;
                std::mem::replace(&mut self.filled[resource], bytes) != self.filled[resource]
            }
            (Resource::Scratch { stride, length, .. }, Some(Made::Buffer(buffer, _))) => {
                buffer.size() < self.scratch_size(*stride, length.as_ref())
            }
            _ => false,
        };
        match self.made[resource].clone().filter(|_| !is_outdated) {
            Some(made) => Ok(made),
            None => self.make(described).inspect(|made| self.made[resource] = Some(made.clone())),
        }
    }

    fn bytes_of(&self, fields: &[ValueField]) -> Result<Vec<u8>, RunError> {
        let mut contents = Vec::new();
        for field in fields {
            let value = self.table.get(&field.value);
            if self.table.plan.parameters.iter().all(|it| it.read || it.name != field.value) {
                check_range(&field.value, value)?;
            }
            bytes::write(&mut contents, field.offset, value, &field.layout);
        }
        Ok(contents)
    }

    fn scratch_size(&self, stride: u64, length: Option<&ValueName>) -> u64 {
        stride.saturating_mul(length.map_or(1, |length| self.table.number(length) as u64).max(1))
    }

    fn make(&mut self, resource: &Resource) -> Result<Made, RunError> {
        let mut contents = Vec::new();
        let (what, least, space) = match resource {
            &Resource::Argument { parameter } => {
                let described = &self.table.plan.parameters[parameter];
                let what = format!("`{}`", described.name);
                let (layout, value, least, space) =
                    match (&self.arguments[parameter], &self.table.plan.parameters[parameter].kind) {
                        (Argument::Resident(array), _) => return Ok(Made::Buffer(array.buffer.clone(), 0)),
                        (Argument::Value(Value::Texture(texture)), ParameterKind::Texture { format, .. }) => {
                            return Ok(Made::Texture(self.gpu.upload_texture(texture, *format)));
                        }
                        (
                            Argument::Value(value),
                            ParameterKind::Array { layout: layout @ Layout::Array { stride, .. }, .. },
                        ) => (layout, value, *stride, Space::Storage),
                        (Argument::Value(value), ParameterKind::Binding { layout, space, size }) => {
                            if matches!(layout, Layout::Array { length: None, .. }) && value.length() == 0 {
                                return Err(unavailable(format!(
                                    "{what} has an empty array, which WebGPU cannot bind"
                                )));
                            }
                            (layout, value, size + tail_bytes(value, layout), *space)
                        }
                        _ => return Err(RunError::new(ErrorKind::Usage, format!("{what} cannot be bound"))),
                    };
                if described.read && doubles::are_in(layout) {
                    check_range(&described.name, value)?;
                }
                bytes::write(&mut contents, 0, value, layout);
                (what, least, space)
            }
            Resource::Values { space, size, fields } => {
                contents = self.bytes_of(fields)?;
                let fits = *size <= self.gpu.device.limits().max_uniform_buffer_binding_size.min(1 << 16);
                if *space == Space::Uniform && fits && self.plan.passes.iter().all(|pass| pass.is_repeated) {
                    return Ok(self.bindings.add_uniform(self.gpu, &contents, *size));
                }
                ("the values of the call".to_owned(), *size, *space)
            }
            Resource::Scratch { name, stride, length, .. } => {
                (format!("the buffer for its {name}"), self.scratch_size(*stride, length.as_ref()), Space::Storage)
            }
            Resource::Lookup { parameter, entry } => {
                let (collection, _, value_layout) = self.collection(*parameter);
                let name = &self.table.plan.parameters[*parameter].name;
                check_range(name, &Value::Collection(collection.clone()))?;
                let mut entries: Vec<_> =
                    collection.entries().map(|(key, value)| (bytes::key_word(key), value)).collect();
                entries.sort_unstable_by_key(|(word, _)| *word);
                bytes::reach(&mut contents, entries.len() as u64 * entry.stride);
                for (at, (word, value)) in (0..).step_by(entry.stride as usize).zip(entries) {
                    bytes::write_word(&mut contents, at, word);
                    if let Some((layout, offset)) = value_layout.as_ref().zip(entry.value_offset) {
                        bytes::write(&mut contents, at + offset, value, layout);
                    }
                }
                (format!("`{name}`"), entry.stride, Space::Storage)
            }
            Resource::Console => unreachable!("this driver's plans record nothing"),
            Resource::Guard => {
                let one = Texture { width: 1, height: 1, texels: vec![Vector::new([Literal::F32(1.0); 4])] };
                return Ok(Made::Texture(self.gpu.upload_texture(&one, None)));
            }
        };
        let usage = if space == Space::Uniform { wgpu::BufferUsages::UNIFORM } else { STORAGE };
        let used = contents.len() as u64;
        Ok(Made::Buffer(self.gpu.buffer(&what, least.max(used), &contents, usage)?, used))
    }

    fn finish(mut self) -> Result<Finished, RunError> {
        self.submit();
        let pushed = self.pushed_counts()?;
        self.table.check_pushes(&pushed)?;
        let arguments = (0..self.arguments.len()).map(|parameter| self.written(parameter)).collect::<Result<_, _>>()?;
        if let Some(resource) = self.plan.widest {
            self.width = self.width.max(bytes::read_word(&self.read(resource, 16)?, 12).into());
        }
        self.gpu.wait()?;
        let times = self.timestamps.iter().map(|it| it.as_ref().map(|it| self.gpu.elapsed(it)).transpose());
        let gpu_time: Option<Duration> = times.collect::<Result<Vec<_>, _>>()?.into_iter().sum();
        let result = self.plan.result.as_ref().map(|name| self.table.get(name).clone()).unwrap_or_default();
        Ok(Finished { result, arguments, pushed, dispatches: self.dispatches, width: self.width, gpu_time })
    }

    fn pushed_counts(&mut self) -> Result<Vec<Option<u32>>, RunError> {
        let mut counts = Vec::new();
        for parameter in &self.table.plan.parameters {
            let ParameterKind::Array { pushed: Some(length), .. } = parameter.kind else {
                counts.push(None);
                continue;
            };
            let state = self.read(length.resource, length.offset + 4)?;
            counts.push(Some(bytes::read_word(&state, length.offset)));
        }
        Ok(counts)
    }

    fn written(&self, parameter: usize) -> Result<Value, RunError> {
        let described = &self.table.plan.parameters[parameter];
        let is_returned = self.table.plan.output.as_ref().is_some_and(|output| output.parameter == parameter);
        let (Argument::Value(given), true) = (&self.arguments[parameter], described.written || is_returned) else {
            return Ok(Value::Void);
        };
        let resource = self.plan.resources.iter().position(|it| *it == Resource::Argument { parameter });
        Ok(match (&described.kind, resource.and_then(|resource| self.made[resource].as_ref())) {
            (ParameterKind::Value { value, layout }, _) => restored(self.table.get(value).clone(), given, layout),
            (ParameterKind::Collection { value, .. }, _) => self.table.get(value).clone(),
            (
                ParameterKind::Array { layout, .. } | ParameterKind::Binding { layout, .. },
                Some(Made::Buffer(buffer, used)),
            ) => restored(bytes::read(&self.gpu.read(buffer, *used)?, 0, layout), given, layout),
            (_, Some(Made::Texture(texture))) => Value::Texture(Arc::new(self.gpu.read_texture(texture)?)),
            _ => given.clone(),
        })
    }
}

fn check_range(name: &str, value: &Value) -> Result<(), RunError> {
    let Some(outlier) = doubles::first_outlier(value) else { return Ok(()) };
    let message = format!("`{name}` holds {outlier:e}, and an `f64` on a GPU has only the range of an `f32`");
    Err(RunError::new(ErrorKind::Unsupported, message))
}

fn restored(mut returned: Value, given: &Value, layout: &Layout) -> Value {
    if doubles::are_in(layout) {
        doubles::restore(&mut returned, given);
    }
    returned
}

/// What the elements of a struct's runtime-sized last field take. It is 0 for any other value.
pub(super) fn tail_bytes(value: &Value, layout: &Layout) -> u64 {
    let Layout::Struct { fields, .. } = layout else { return 0 };
    match (fields.last().map(|field| &field.layout), value.parts().last()) {
        (Some(Layout::Array { length: None, stride, .. }), Some(tail)) => tail.length() as u64 * stride,
        _ => 0,
    }
}
