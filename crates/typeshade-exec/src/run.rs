//! Runs one export of a program, with arguments and results in JSON.

use std::fmt;
use std::time::Duration;

use serde_json::{Map, Value as Json};
use typeshade_analysis::pipeline::Analysis;
pub use typeshade_analysis::tiers::Tier;
pub use typeshade_codegen::Fp64Flavor;
use typeshade_diagnostics::Span;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub export: String,
    /// Parameters by name; for an entry, bindings by name.
    pub args: Map<String, Json>,
    /// With `None`, the first tier that can.
    pub tier: Option<Tier>,
    /// For an entry. With `None`, one.
    pub workgroups: Option<[u32; 3]>,
    pub constants: Vec<(String, Json)>,
    pub fp64_flavor: Fp64Flavor,
    /// Ends a run on the CPU that takes more steps.
    pub step_limit: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub tier: Tier,
    pub adapter: Option<String>,
    pub dispatches: u32,
    /// `None` for a function that returns nothing.
    pub result: Option<Json>,
    /// Each argument that the function can write.
    pub written: Map<String, Json>,
    /// Only the CPU records them.
    pub console: Vec<ConsoleLine>,
    /// The better tiers, each with the reason why it did not run.
    pub passed_over: Vec<(Tier, String)>,
    pub times: Times,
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

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub cpu: Outcome,
    pub webgpu: Outcome,
    /// The first value that differs, such as "written.ys[3]: the CPU gives 1, and WebGPU gives 2".
    pub difference: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunError {
    pub kind: ErrorKind,
    pub message: String,
    pub origin: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// No such export, or a wrong argument. Nothing ran.
    Usage,
    /// The machine lacks the tier, or the call exceeds what its device can do.
    Unavailable,
    /// The function has no form on the tier, whatever the machine.
    Unsupported,
    /// The program failed while it ran, or the device did.
    Failed,
}

impl RunError {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), origin: None }
    }

    /// 1 when the program is at fault, and 2 when the command could not run.
    pub const fn exit_code(&self) -> u8 {
        match self.kind {
            ErrorKind::Unsupported | ErrorKind::Failed => 1,
            ErrorKind::Usage | ErrorKind::Unavailable => 2,
        }
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for RunError {}

/// Opens the GPU when a call first needs it, and keeps it. Threads may share one.
#[derive(Default)]
pub struct Runner {}

impl Runner {
    pub const fn new() -> Self {
        Self {}
    }

    /// The name of the GPU, or why there is none.
    pub fn adapter(&self) -> Result<&str, RunError> {
        todo!()
    }

    /// `analysis` must have no errors.
    pub fn run(&self, _analysis: &Analysis, _request: &Request) -> Result<Outcome, RunError> {
        todo!()
    }

    /// Runs on both tiers, whatever the request's.
    pub fn compare(&self, _analysis: &Analysis, _request: &Request) -> Result<Comparison, RunError> {
        todo!()
    }
}
