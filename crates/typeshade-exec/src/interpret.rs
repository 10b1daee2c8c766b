//! The CPU interpreter: the reference for every other tier.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use smol_str::SmolStr;
use typeshade_analysis::kernel::Kernels;
use typeshade_diagnostics::Span;
use typeshade_ir::value::Value;
use typeshade_ir::{Entry, FunctionId, GlobalId, LocalId, Module, Type};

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
    /// The program did something that has no meaning, such as a write outside an array.
    Fault,
    /// Only a GPU can do it.
    NeedsGpu,
    StepLimit,
    Cancelled,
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

/// What the iterations of one top-level loop did to variables that are declared outside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoopTrace {
    /// The loop's position in the function's body.
    pub statement: usize,
    /// The accesses of each iteration's body, in program order.
    pub iterations: Vec<Vec<Access>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub root: typeshade_ir::Root,
    /// The element of an array or the texel of a texture, even one past the end. `None` for the whole variable.
    pub element: Option<i64>,
    pub kind: AccessKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Read,
    Write,
    /// A `push`, an `add` or a `set`.
    Append,
    /// A read of `.length` or `.size`.
    Measure,
}

/// Runs the functions of a strict module that has no errors.
pub struct Interpreter<'a> {
    _module: &'a Module,
    _local: Option<LocalId>,
}

impl<'a> Interpreter<'a> {
    pub fn new(_module: &'a Module, _limits: Limits) -> Self {
        todo!()
    }

    /// Gives kernel functions their meaning: the order of reductions, dropped stores, and arrays that start empty.
    pub fn with_kernels(self, _kernels: &'a Kernels) -> Self {
        todo!()
    }

    /// Sets a resource or an override.
    pub fn bind(&mut self, _global: GlobalId, _value: Value) {
        todo!()
    }

    /// What a resource holds now.
    pub fn binding(&self, _global: GlobalId) -> Option<&Value> {
        todo!()
    }

    /// Calls a plain function or a kernel function, with one value for each parameter. Module variables start anew.
    pub fn call(&mut self, _function: FunctionId, _arguments: Vec<Value>) -> Result<Returned, Error> {
        todo!()
    }

    /// Runs a compute entry.
    pub fn dispatch(&mut self, _entry: &Entry, _workgroups: [u32; 3]) -> Result<(), Error> {
        todo!()
    }

    /// Calls a function in program order, whatever was proved, and records its top-level loops.
    pub fn trace(
        &mut self,
        _function: FunctionId,
        _arguments: Vec<Value>,
    ) -> Result<(Returned, Vec<LoopTrace>), Error> {
        todo!()
    }

    /// The `console` calls so far, by invocation and then in program order.
    pub fn take_console(&mut self) -> Vec<ConsoleEvent> {
        todo!()
    }
}
