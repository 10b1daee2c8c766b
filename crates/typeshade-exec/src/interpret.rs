//! The CPU interpreter: the reference for every other tier.
//!
//! Each function is flattened to a list of operations for a stack machine, so an invocation can stop at a barrier and
//! resume later, and a deep chain of calls needs no native stack. A kernel function runs as written. Only the facts
//! of its loops are read, never its plan.
//!
//! A read outside an array gives zero and a write there is dropped. The checks that refuse a call belong to its
//! plan, and run before the interpreter does.

mod builtins;
mod checks;
mod code;
mod dispatch;
mod faults;
mod inspect;
mod loops;
mod machine;
mod memory;
mod races;
pub(crate) mod sampling;
mod team;
mod trace;
mod tree;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
pub use trace::{Access, AccessKind, LoopTrace};
use typeshade_analysis::kernel::{Kernel, Kernels};
use typeshade_diagnostics::{Diagnostic, Span, count};
use typeshade_ir::value::Value;
use typeshade_ir::{FunctionId, GlobalId, GlobalKind, Module, SecondName, Type};

pub use self::checks::Slip;
pub use self::code::Pause;
use self::code::{Code, Program};
pub use self::dispatch::Position;
pub use self::inspect::{Point, Statement};
use self::loops::KernelRun;
use self::memory::Cell;
use self::races::Races;
pub use self::team::{Event, Member, State, Team};
use self::trace::Tracer;

/// When to give up on a run.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The most loop trips, calls and invocations.
    pub steps: Option<u64>,
    /// Another thread sets it to stop the run.
    pub cancel: Option<Arc<AtomicBool>>,
}

/// What a run does besides computing.
#[derive(Clone, Copy, Default)]
pub struct Mode<'a> {
    /// Whether it looks for faults. A kernel function then reduces its floats in program order.
    pub is_checked: bool,
    /// Whether its invocations are pixels, which have derivatives and can be discarded.
    pub draws: bool,
    /// With these it pauses at each statement, for a debugger.
    pub second_names: Option<&'a FxHashMap<FunctionId, Vec<SecondName>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub at: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The program did something that has no meaning, such as a barrier that only some invocations reach.
    Fault,
    /// Only a GPU can do it.
    NeedsGpu,
    StepLimit,
    Cancelled,
}

impl Error {
    fn fault(at: Span, message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Fault, message: message.into(), at }
    }

    fn too_large(at: Span, ty: &Type) -> Self {
        let most = Value::MAX_ZERO_LENGTH;
        Self::fault(at, format!("`{ty}` is too large for the interpreter, whose arrays hold up to {most} elements"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Returned {
    pub result: Value,
    /// What each parameter held at the end.
    pub arguments: Vec<Value>,
    /// For each parameter, how many elements were pushed to it, whether or not they fit. `None` where the function
    /// has no push.
    pub pushed: Vec<Option<u32>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ConsoleEvent {
    pub method: SmolStr,
    pub arguments: Vec<ConsoleArgument>,
    pub at: Span,
    /// The global invocation id, in a compute entry.
    pub invocation: Option<[u32; 3]>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ConsoleArgument {
    Label(SmolStr),
    Value(Value, Type),
}

/// Runs the functions of a strict module that has no errors.
pub struct Interpreter<'a> {
    program: Program<'a>,
    kernels: Option<&'a Kernels>,
    limits: Limits,
    steps: u64,
    /// By position in the module. A module variable has its starting value here, and each invocation a copy.
    globals: Vec<Value>,
    is_initialized: bool,
    console: Vec<ConsoleEvent>,
    kernel: KernelRun<'a>,
    tracer: Option<Tracer>,
    /// In a checked run of a compute entry.
    races: Option<Races>,
    /// In a checked run, those of the running operation.
    operands: Vec<Value>,
    faults: Vec<Diagnostic>,
}

impl<'a> Interpreter<'a> {
    pub fn new(module: &'a Module, limits: Limits) -> Self {
        let default =
            |kind: &GlobalKind| if let GlobalKind::Override(value) = *kind { value.into() } else { Value::Void };
        Self {
            program: Program::new(module),
            kernels: None,
            limits,
            steps: 0,
            globals: module.globals.values().map(|global| default(&global.kind)).collect(),
            is_initialized: false,
            console: Vec::new(),
            kernel: KernelRun::default(),
            tracer: None,
            races: None,
            operands: Vec::new(),
            faults: Vec::new(),
        }
    }

    /// Gives kernel functions their meaning: the order of reductions, and arrays that start empty.
    pub fn with_kernels(self, kernels: &'a Kernels) -> Self {
        Self { kernels: Some(kernels), ..self }
    }

    pub const fn with_mode(mut self, mode: Mode<'a>) -> Self {
        self.program.mode = mode;
        self
    }

    /// Sets a resource or an override.
    pub fn bind(&mut self, global: GlobalId, value: Value) {
        if let Some(position) = self.program.module.globals.get_index_of(&global) {
            self.globals[position] = value;
        }
    }

    /// What a resource holds now.
    pub fn binding(&self, global: GlobalId) -> Option<&Value> {
        Some(&self.globals[self.program.module.globals.get_index_of(&global)?]).filter(|value| **value != Value::Void)
    }

    /// Calls a plain function or a kernel function, with one value for each parameter. Module variables start anew.
    pub fn call(&mut self, function: FunctionId, arguments: Vec<Value>) -> Result<Returned, Error> {
        let mut team = self.start_call(function, arguments)?;
        self.finish(&mut team)?;
        Ok(self.end_call(function, team))
    }

    /// The one invocation of a [call](Self::call).
    pub fn start_call(&mut self, function: FunctionId, arguments: Vec<Value>) -> Result<Team<'a>, Error> {
        self.initialize()?;
        let code = match self.facts(function).filter(|_| !self.program.mode.is_checked) {
            Some(kernel) => Arc::new(self.program.kernel_code(function, kernel)),
            None => self.program.code(function),
        };
        self.start_alone(function, code, arguments)
    }

    /// For the team of [`Self::start_call`], once it is done.
    pub fn end_call(&mut self, function: FunctionId, mut team: Team<'a>) -> Returned {
        let (run, member) = (std::mem::take(&mut self.kernel), &mut team.members[0]);
        let base = self.program.private_count();
        let cells = self.program.module[function].params.iter().map(|param| base + param.local.0 as usize);
        Returned {
            result: member.result().cloned().unwrap_or_default(),
            pushed: cells.clone().map(|cell| run.pushed_length(Cell::Own(cell))).collect(),
            arguments: cells.map(|cell| std::mem::take(&mut member.invocation.cells[cell])).collect(),
        }
    }

    /// Calls a function in program order, whatever was proved, and records the loops with these `headers`.
    pub fn trace(
        &mut self,
        function: FunctionId,
        arguments: Vec<Value>,
        headers: &[Span],
    ) -> Result<(Returned, Vec<LoopTrace>), Error> {
        self.initialize()?;
        self.tracer = Some(Tracer::new(self.program.module[function].locals.len()));
        let mut team = self.start_alone(function, Arc::new(self.program.traced_code(function, headers)), arguments)?;
        let outcome = self.finish(&mut team);
        let loops = self.tracer.take().map(Tracer::into_loops).unwrap_or_default();
        outcome.map(|()| (self.end_call(function, team), loops))
    }

    /// The `console` calls so far, by invocation and then in program order.
    pub fn take_console(&mut self) -> Vec<ConsoleEvent> {
        let mut events = std::mem::take(&mut self.console);
        events.sort_by_key(|event| event.invocation.map_or([u32::MAX; 3], |[x, y, z]| [z, y, x]));
        events
    }

    fn facts(&self, function: FunctionId) -> Option<&'a Kernel> {
        Some(self.kernels?.get(&function)?)
    }

    /// As [`Self::call`], where the globals of any kind hold what they do in another run.
    pub fn call_among(
        &mut self,
        globals: Vec<(GlobalId, Value)>,
        function: FunctionId,
        arguments: Vec<Value>,
    ) -> Result<(), Error> {
        self.initialize()?;
        self.reset_workgroup_memory()?;
        globals.into_iter().for_each(|(id, value)| self.bind(id, value));
        let code = self.program.code(function);
        self.finish(&mut Team::new([self.start(code, arguments)]))
    }

    fn initialize(&mut self) -> Result<(), Error> {
        if self.is_initialized {
            return Ok(());
        }
        for (position, global) in self.program.module.globals.values().enumerate() {
            self.globals[position] = match &global.kind {
                GlobalKind::Constant(init) | GlobalKind::Private(Some(init)) => {
                    let mut team = Team::new([self.start(Arc::new(self.program.initializer_code(init)), Vec::new())]);
                    self.finish(&mut team)?;
                    team.members[0].result().cloned().unwrap_or_default()
                }
                GlobalKind::Private(None) => {
                    Value::zero(&global.ty).ok_or_else(|| Error::too_large(global.origin, &global.ty))?
                }
                _ => continue,
            };
        }
        self.is_initialized = true;
        Ok(())
    }

    fn start_alone(&mut self, id: FunctionId, code: Arc<Code<'a>>, arguments: Vec<Value>) -> Result<Team<'a>, Error> {
        let function = &self.program.module[id];
        if arguments.len() != function.params.len() {
            let takes = count(function.params.len(), "argument");
            let message = format!("`{}` takes {takes}, not {}", function.display_name, arguments.len());
            return Err(Error::fault(function.origin, message));
        }
        self.reset_workgroup_memory()?;
        self.kernel = KernelRun::new(self.facts(id), self.program.private_count());
        Ok(Team::new([self.start(code, arguments)]))
    }

    fn step(&mut self, at: Span) -> Result<(), Error> {
        self.steps += 1;
        if let Some(limit) = self.limits.steps.filter(|&limit| self.steps > limit) {
            let message = format!("the run was stopped after {limit} loop trips and calls");
            return Err(Error { kind: ErrorKind::StepLimit, message, at });
        }
        if self.limits.cancel.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Error { kind: ErrorKind::Cancelled, message: "the run was cancelled".into(), at });
        }
        Ok(())
    }
}
