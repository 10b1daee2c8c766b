//! The CPU interpreter: the reference for every other tier.
//!
//! Each function is flattened to a list of operations for a stack machine, so an invocation can stop at a barrier and
//! resume later, and a deep chain of calls needs no native stack. A kernel function runs as written. Only the facts
//! of its loops are read, never its plan.
//!
//! A read outside an array gives zero and a write there is dropped. The checks that refuse a call belong to its
//! plan, and run before the interpreter does.

mod builtins;
mod code;
mod dispatch;
mod loops;
mod machine;
mod memory;
mod trace;
mod tree;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use smol_str::SmolStr;
pub use trace::{Access, AccessKind, LoopTrace};
use typeshade_analysis::kernel::{Kernel, Kernels};
use typeshade_diagnostics::{Span, count};
use typeshade_ir::value::Value;
use typeshade_ir::{FunctionId, GlobalId, GlobalKind, Module, Type};

use self::code::{Code, Program};
use self::loops::KernelRun;
use self::machine::{Invocation, Stop};
use self::memory::Cell;
use self::trace::Tracer;

/// When to give up on a run.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    /// The most loop trips, calls and invocations.
    pub steps: Option<u64>,
    /// Another thread sets it to stop the run.
    pub cancel: Option<Arc<AtomicBool>>,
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

#[derive(Clone, Debug, PartialEq)]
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
        }
    }

    /// Gives kernel functions their meaning: the order of reductions, and arrays that start empty.
    pub fn with_kernels(self, kernels: &'a Kernels) -> Self {
        Self { kernels: Some(kernels), ..self }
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
        self.initialize()?;
        let code = match self.facts(function) {
            Some(kernel) => Arc::new(self.program.kernel_code(function, kernel)),
            None => self.program.code(function),
        };
        self.run_alone(function, code, arguments)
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
        let returned = self.run_alone(function, Arc::new(self.program.traced_code(function, headers)), arguments);
        let loops = self.tracer.take().map(Tracer::into_loops).unwrap_or_default();
        Ok((returned?, loops))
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

    fn initialize(&mut self) -> Result<(), Error> {
        if self.is_initialized {
            return Ok(());
        }
        for (position, global) in self.program.module.globals.values().enumerate() {
            self.globals[position] = match &global.kind {
                GlobalKind::Constant(init) | GlobalKind::Private(Some(init)) => {
                    let mut invocation = self.start(Arc::new(self.program.initializer_code(init)), Vec::new());
                    self.run_to_end(&mut invocation)?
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

    fn run_alone(&mut self, id: FunctionId, code: Arc<Code<'a>>, arguments: Vec<Value>) -> Result<Returned, Error> {
        let function = &self.program.module[id];
        if arguments.len() != function.params.len() {
            let takes = count(function.params.len(), "argument");
            let message = format!("`{}` takes {takes}, not {}", function.display_name, arguments.len());
            return Err(Error::fault(function.origin, message));
        }
        self.reset_workgroup_memory()?;
        let mut invocation = self.start(code, arguments);
        let base = self.program.private_count();
        self.kernel = KernelRun::new(self.facts(id), base);
        let result = self.run_to_end(&mut invocation);
        let run = std::mem::take(&mut self.kernel);
        let cells = function.params.iter().map(|param| base + param.local.0 as usize);
        Ok(Returned {
            result: result?,
            pushed: cells.clone().map(|cell| run.pushed_length(Cell::Own(cell))).collect(),
            arguments: cells.map(|cell| std::mem::take(&mut invocation.cells[cell])).collect(),
        })
    }

    /// An invocation that is alone has nothing to wait for at a barrier.
    fn run_to_end(&mut self, invocation: &mut Invocation<'a>) -> Result<Value, Error> {
        loop {
            if let Stop::Returned(result) = self.resume(invocation)? {
                return Ok(result);
            }
        }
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
