//! Runs one export of a program, with arguments and results in JSON.

mod call;
mod cpu;
mod picture;
mod rounding;
mod stepper;
#[cfg_attr(not(feature = "gpu"), path = "run/no_gpu.rs")]
mod webgpu;

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};
use typeshade_analysis::Analysis;
use typeshade_analysis::effects::Special;
pub use typeshade_analysis::tiers::Tier;
pub use typeshade_codegen::Fp64Flavor;
use typeshade_diagnostics::{Diagnostic, Span};

use self::call::{Call, Signature};
pub use self::picture::{Binding, Control, Frame, Picture, Preview, Topology, preview};
pub use self::stepper::{Ending, Stepper};
use self::webgpu::Device;
pub use crate::error::{ErrorKind, RunError};
use crate::json::{Data, first_difference};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub export: String,
    /// Parameters by name; for an entry, bindings by name.
    pub args: Map<String, Json>,
    /// More of them, as text that is yet to be read. A long array takes far less memory so.
    pub unread_args: BTreeMap<String, Box<RawValue>>,
    /// With `None`, the first tier that can.
    pub tier: Option<Tier>,
    /// For an entry. With `None`, one.
    pub workgroups: Option<[u32; 3]>,
    pub constants: Vec<(String, Json)>,
    pub fp64_flavor: Fp64Flavor,
    /// Ends a run on the CPU that takes more steps.
    pub step_limit: Option<u64>,
    /// How far the floats of a comparison may differ: relative, and absolute below 1.
    pub tolerance: f64,
    /// How many runs the times are the medians of. With more than one, arrays stay on the device.
    pub repeat: u32,
    pub tuning: Tuning,
}

/// When a GPU takes the tuned passes of a plan. Tests need the last two, which no size or device affects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tuning {
    #[default]
    WhereFaster,
    Always,
    Never,
}

/// The written arguments, before they become JSON.
pub type Written = Vec<(String, Data)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome<W = Map<String, Json>> {
    pub tier: Tier,
    pub adapter: Option<String>,
    pub dispatches: u32,
    /// The most loop iterations that one dispatch was free to run side by side.
    pub width: u64,
    /// `None` for a function that returns nothing.
    pub result: Option<Json>,
    /// Each argument that the function can write.
    pub written: W,
    /// For each array that the function can push to, how many elements it pushed, whether or not they fit.
    pub pushed: BTreeMap<String, u32>,
    /// A GPU records none: on WebGPU they are those of the statements that the host runs.
    pub console: Vec<ConsoleLine>,
    /// The better tiers, each with the reason why it did not run.
    pub passed_over: Vec<(Tier, String)>,
    pub times: Times,
}

impl Outcome<Written> {
    pub fn into_json(self) -> Outcome {
        let Self { tier, adapter, dispatches, width, result, written, pushed, console, passed_over, times } = self;
        let written = written.into_iter().map(|(name, data)| (name, data.to_json())).collect();
        Outcome { tier, adapter, dispatches, width, result, written, pushed, console, passed_over, times }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConsoleLine {
    pub method: String,
    /// A label is a string.
    pub args: Vec<Json>,
    pub origin: Span,
    /// The global id, in an entry.
    pub invocation: Option<[u32; 3]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Times {
    /// The whole call, but for opening the device and converting JSON.
    pub total: Duration,
    /// The dispatches alone, where the device has timestamps.
    pub gpu: Option<Duration>,
}

impl Times {
    /// `None` for no runs.
    fn median(runs: &[Self]) -> Option<Self> {
        fn middle<T: Ord + Copy>(mut values: Vec<T>) -> Option<T> {
            values.sort_unstable();
            values.get(values.len() / 2).copied()
        }
        Some(Self {
            total: middle(runs.iter().map(|it| it.total).collect())?,
            gpu: middle(runs.iter().map(|it| it.gpu).collect())?,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub cpu: Outcome<Written>,
    pub webgpu: Outcome<Written>,
    /// The first value that differs, such as "written.ys[3]: the CPU gives 1, and WebGPU gives 2".
    pub difference: Option<String>,
}

/// Small arguments for trying an export: its parameters, and the bindings that it reaches.
pub fn sample_arguments(analysis: &Analysis, export: &str) -> Result<Map<String, Json>, RunError> {
    Ok(Signature::of(analysis, export)?.samples())
}

/// The overrides that the caller of an entry can set, with their defaults. Other functions have none.
pub fn default_constants(analysis: &Analysis, export: &str) -> Result<Map<String, Json>, RunError> {
    Ok(Signature::of(analysis, export)?.default_constants())
}

/// A run on the CPU, with what went wrong in it.
pub struct Checked {
    pub faults: Vec<Diagnostic>,
    /// The faults come first, since they may explain why it failed.
    pub outcome: Result<Outcome<Written>, RunError>,
}

/// Looks for reads and writes outside an array, for NaNs and infinities at their birth, and for races.
pub fn run_checked(analysis: &Analysis, request: &Request) -> Result<Checked, RunError> {
    Ok(cpu::run_checked(&Call::new(analysis, request)?))
}

/// Opens the GPU when a call first needs it, and keeps it. Threads may share one.
#[derive(Default)]
pub struct Runner {
    device: Device,
}

impl Runner {
    pub const fn new() -> Self {
        Self { device: Device::new() }
    }

    /// The name of the GPU, or why there is none.
    pub fn adapter(&self) -> Result<&str, RunError> {
        self.device.name()
    }

    /// `analysis` must have no errors.
    pub fn run(&self, analysis: &Analysis, request: &Request) -> Result<Outcome, RunError> {
        self.run_for_data(analysis, request).map(Outcome::into_json)
    }

    /// As [`Self::run`], for a caller that may get long arrays.
    pub fn run_for_data(&self, analysis: &Analysis, request: &Request) -> Result<Outcome<Written>, RunError> {
        let call = Call::new(analysis, request)?;
        let on_cpu_because =
            |reason| Ok(Outcome { passed_over: vec![(Tier::WebGpu, reason)], ..cpu::run(&call, request.repeat)? });
        match request.tier {
            Some(Tier::Cpu) => cpu::run(&call, request.repeat),
            Some(Tier::WebGpu) => self.require_gpu(&call, request),
            Some(Tier::WebGl2) => Err(RunError::new(ErrorKind::Unavailable, "WebGL2 exists only in a browser")),
            None if analysis.effects[call.signature.function].reaches(|it| it == Special::Console).is_some() => {
                on_cpu_because("it calls `console`, which prints only on the CPU".to_owned())
            }
            None => match self.device.run(&call, request, true) {
                Err(error) if error.is_about_the_tier() => on_cpu_because(error.message),
                outcome => outcome,
            },
        }
    }

    /// Draws the fragment entry that the request names. The bindings that it leaves out get sample values.
    pub fn render(&self, analysis: &Analysis, request: &Request, size: [u32; 2]) -> Result<Picture, RunError> {
        let frame = Frame::new(analysis, request, size)?;
        let on_gpu = || {
            let pixels = self.device.draw(&frame, request)?;
            Ok(Picture { size, pixels, tier: Tier::WebGpu, passed_over: None })
        };
        let on_cpu = |passed_over| Ok(Picture { size, pixels: frame.draw()?, tier: Tier::Cpu, passed_over });
        match request.tier {
            Some(Tier::Cpu) => on_cpu(None),
            Some(_) => on_gpu(),
            None => {
                on_gpu().or_else(|it: RunError| if it.is_about_the_tier() { on_cpu(Some(it.message)) } else { Err(it) })
            }
        }
    }

    /// Runs on both tiers, whatever the request's.
    pub fn compare(&self, analysis: &Analysis, request: &Request) -> Result<Comparison, RunError> {
        let call = Call::new(analysis, request)?;
        let (webgpu, cpu) = (self.require_gpu(&call, request)?, cpu::run(&call, request.repeat)?);
        Ok(Comparison { difference: difference(&cpu, &webgpu, request.tolerance), cpu, webgpu })
    }

    fn require_gpu(&self, call: &Call, request: &Request) -> Result<Outcome<Written>, RunError> {
        self.device.run(call, request, false).map_err(|mut error| {
            if error.is_about_the_tier() {
                error.message = format!("`{}` cannot run on WebGPU: {}", call.signature.name, error.message);
            }
            error
        })
    }
}

fn difference(cpu: &Outcome<Written>, webgpu: &Outcome<Written>, tolerance: f64) -> Option<String> {
    let results = cpu.result.iter().zip(&webgpu.result);
    let in_result = results.filter_map(|(left, right)| first_difference("result", left, right, tolerance));
    let in_written = (cpu.written.iter().zip(&webgpu.written))
        .filter_map(|((name, left), (_, right))| left.first_difference(&format!("written.{name}"), right, tolerance));
    let first = in_result.chain(in_written).next()?;
    Some(format!("{}: the CPU gives {}, and WebGPU gives {}", first.path, first.left, first.right))
}
