//! Runs plans on a GPU, through wgpu.

mod bindings;
mod bytes;
mod doubles;
mod draw;
mod driver;
mod pipeline;
mod queue;
mod repeat;
mod texture;

use std::sync::Mutex;
use std::time::Duration;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_ir::value::Value;
use wgpu::util::DeviceExt;
use wgpu::{BufferUsages, Features};

use self::pipeline::{Pipeline, PipelineKey};
use crate::error::{ErrorKind, RunError};
use crate::run::Tuning;
use crate::table::Table;

/// An open device, with all that its adapter offers. Threads may share one.
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    name: String,
    is_emulated: bool,
    pipelines: Mutex<FxHashMap<PipelineKey, Pipeline>>,
}

/// An array that stays on the device between calls.
#[derive(Clone, Debug)]
pub struct Resident {
    buffer: wgpu::Buffer,
    length: u32,
}

impl Resident {
    pub const fn length(&self) -> u32 {
        self.length
    }
}

#[derive(Clone, Debug)]
pub enum Argument {
    Value(Value),
    Resident(Resident),
}

/// What the caller of an entry chooses.
#[derive(Clone, Debug)]
pub struct Launch {
    pub workgroups: [u32; 3],
    /// Overrides, by the author's names.
    pub constants: Vec<(SmolStr, f64)>,
    /// Whether the CPU may take a call that it would run faster.
    pub may_decline: bool,
    pub tuning: Tuning,
}

impl Default for Launch {
    fn default() -> Self {
        Self { workgroups: [1; 3], constants: Vec::new(), may_decline: false, tuning: Tuning::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Finished {
    pub result: Value,
    /// Each written argument afterwards. The others, and resident ones, are `Void`.
    pub arguments: Vec<Value>,
    /// For each parameter that is pushed to, how many elements were pushed.
    pub pushed: Vec<Option<u32>>,
    pub dispatches: u32,
    /// The most iterations that one dispatch was free to run side by side.
    pub width: u64,
    /// The time of the dispatches, where the device has timestamps.
    pub gpu_time: Option<Duration>,
}

/// The optional features that a pass may ask for, by their WebGPU names.
const FEATURES: [(&str, Features); 3] = [
    ("shader-f16", Features::SHADER_F16),
    ("subgroups", Features::SUBGROUP),
    ("bgra8unorm-storage", Features::BGRA8UNORM_STORAGE),
];

const STORAGE: BufferUsages =
    BufferUsages::STORAGE.union(BufferUsages::COPY_SRC).union(BufferUsages::COPY_DST).union(BufferUsages::INDIRECT);

fn unavailable(message: impl Into<String>) -> RunError {
    RunError::new(ErrorKind::Unavailable, message)
}

fn failed(error: impl std::fmt::Display) -> RunError {
    RunError::new(ErrorKind::Failed, format!("the GPU failed: {}", error.to_string().trim_end()))
}

impl Gpu {
    /// Opens the fastest adapter. wgpu's environment variables, such as `WGPU_BACKEND`, apply.
    pub fn open() -> Result<Self, RunError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL;
        let instance = wgpu::Instance::new(descriptor.with_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| unavailable("this machine has no GPU with a Vulkan, Metal or Direct3D 12 driver"))?;
        let wanted = FEATURES.iter().fold(Features::TIMESTAMP_QUERY, |all, (_, feature)| all | *feature);
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wanted,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let wgpu::AdapterInfo { name, device_type, .. } = adapter.get_info();
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| unavailable(format!("the GPU `{name}` cannot be opened: {error}")))?;
        Ok(Self { device, queue, name, is_emulated: device_type == wgpu::DeviceType::Cpu, pipelines: Mutex::default() })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Checks the arguments, one for each parameter, and runs the table's plan to its end.
    pub fn run(&self, table: &mut Table, arguments: &[Argument], launch: &Launch) -> Result<Finished, RunError> {
        self.catching_errors(|| driver::run(self, table, arguments, launch))
    }

    /// `bytes` holds `length` elements, as the plan lays them out.
    pub fn upload(&self, bytes: &[u8], length: u32) -> Result<Resident, RunError> {
        let buffer = self.catching_errors(|| self.buffer("a resident array", bytes.len() as u64, bytes, STORAGE))?;
        Ok(Resident { buffer, length })
    }

    /// `target` is no smaller than `source`.
    fn copy(&self, source: &wgpu::Buffer, target: &wgpu::Buffer) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source, 0, target, 0, None);
        self.queue.submit([encoder.finish()]);
    }

    pub fn download(&self, resident: &Resident) -> Result<Vec<u8>, RunError> {
        self.catching_errors(|| self.read(&resident.buffer, resident.buffer.size()))
    }

    /// A buffer of `size` bytes: `contents`, and then zeros.
    fn buffer(&self, what: &str, size: u64, contents: &[u8], usage: BufferUsages) -> Result<wgpu::Buffer, RunError> {
        let limits = self.device.limits();
        let is_uniform = usage.contains(BufferUsages::UNIFORM);
        let most =
            if is_uniform { limits.max_uniform_buffer_binding_size } else { limits.max_storage_buffer_binding_size };
        if size > most.min(limits.max_buffer_size) {
            return Err(unavailable(format!("{what} takes {size} bytes, and this GPU binds at most {most}")));
        }
        if contents.is_empty() {
            return Ok(self.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            }));
        }
        let mut contents = std::borrow::Cow::Borrowed(contents);
        if (contents.len() as u64) < size {
            contents.to_mut().resize(size as usize, 0);
        }
        Ok(self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &contents,
            usage,
        }))
    }

    /// wgpu panics on an error that no scope catches.
    fn catching_errors<T>(&self, work: impl FnOnce() -> Result<T, RunError>) -> Result<T, RunError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let [internal, validation, memory] =
            [Internal, Validation, OutOfMemory].map(|it| self.device.push_error_scope(it));
        let outcome = work();
        match [memory, validation, internal].map(|scope| pollster::block_on(scope.pop())) {
            [Some(_), ..] => Err(unavailable("the GPU has too little memory for this call")),
            [_, Some(error), _] | [_, _, Some(error)] => Err(failed(error)),
            _ => outcome,
        }
    }
}
