//! A call on the interpreter.

use std::time::Instant;

use serde_json::Value as Json;
use typeshade_diagnostics::{Diagnostic, Rule, Severity};
use typeshade_ir::HostShape;

use super::call::Call;
use super::{Checked, ConsoleLine, ErrorKind, Outcome, RunError, Tier, Times, Written};
use crate::interpret::{self, ConsoleArgument, ConsoleEvent, Interpreter, Mode, Returned};
use crate::json::to_json;
use crate::table::Table;

pub fn run(call: &Call, repeat: u32) -> Result<Outcome<Written>, RunError> {
    let first = run_once(call)?;
    let mut times = vec![first.times];
    for _ in 1..repeat {
        times.push(run_once(call)?.times);
    }
    Ok(Outcome { times: Times::median(&times).unwrap_or(first.times), ..first })
}

fn run_once(call: &Call) -> Result<Outcome<Written>, RunError> {
    let mut table = table(call);
    table.check()?;
    let (outcome, pushed) = run_on(call, &mut call.interpreter())?;
    table.check_pushes(&pushed)?;
    Ok(outcome)
}

/// A call that is certain to leave an array is not refused here, so that the fault gets its line and its iteration.
pub fn run_checked(call: &Call) -> Checked {
    let signature = &call.signature;
    let mut interpreter = call.interpreter().with_mode(Mode { is_checked: true, ..Mode::default() });
    let checked = run_on(call, &mut interpreter);
    let mut faults = interpreter.take_faults();
    if let Some(overflow) = checked.as_ref().ok().and_then(|(_, pushed)| table(call).check_pushes(pushed).err()) {
        let at = overflow.origin.unwrap_or(signature.analysis.module[signature.function].origin);
        Diagnostic::push(&mut faults, Rule::OutOfRange, at, overflow.message).severity(Severity::Error);
    }
    // The answer must be that of every other tier, which folds floats in the order of a tree.
    let kernel = signature.analysis.kernels.get(&signature.function);
    let reduces = kernel.is_some_and(|it| !it.folds.is_empty() || !it.float_scatters.is_empty());
    let outcome = checked.and_then(|first| if reduces { run_on(call, &mut call.interpreter()) } else { Ok(first) });
    Checked { faults, outcome: outcome.map(|(outcome, _)| outcome) }
}

fn table<'c>(call: &'c Call) -> Table<'c> {
    let mut table = Table::new(&call.signature.checks, call.signature.plan(), call.limits.clone());
    call.arguments.iter().enumerate().for_each(|(parameter, argument)| table.enter(parameter, argument));
    table
}

/// With the count of pushes to each parameter.
fn run_on<'a>(
    call: &Call<'a>,
    interpreter: &mut Interpreter<'a>,
) -> Result<(Outcome<Written>, Vec<Option<u32>>), RunError> {
    let (signature, start) = (&call.signature, Instant::now());
    let arguments = call.bind(interpreter);
    let returned = match signature.entry {
        Some(entry) => interpreter.dispatch(entry, call.workgroups).map(|()| Returned::default())?,
        None => interpreter.call(signature.function, arguments)?,
    };
    let (times, pushed) = (Times { total: start.elapsed(), gpu: None }, returned.pushed.clone());
    Ok((Outcome { times, ..outcome(call, interpreter, returned) }, pushed))
}

/// It has no times.
pub fn outcome<'a>(call: &Call<'a>, interpreter: &mut Interpreter<'a>, returned: Returned) -> Outcome<Written> {
    let (signature, Returned { result, arguments: mut after, pushed }) = (&call.signature, returned);
    let bindings = signature.inputs.iter().filter_map(|input| input.binding);
    after.extend(bindings.map(|global| interpreter.binding(global).cloned().unwrap_or_default()));
    Outcome {
        tier: Tier::Cpu,
        adapter: None,
        dispatches: 0,
        width: 0,
        result: signature.result_to_json(&result, &after, &pushed),
        written: signature.written(&after),
        pushed: signature.pushed(&pushed),
        console: interpreter.take_console().into_iter().map(ConsoleLine::from).collect(),
        passed_over: Vec::new(),
        times: Times::default(),
    }
}

impl From<ConsoleEvent> for ConsoleLine {
    fn from(event: ConsoleEvent) -> Self {
        let args = event.arguments.iter().map(|argument| match argument {
            ConsoleArgument::Label(text) => Json::from(text.as_str()),
            ConsoleArgument::Value(value, ty) => to_json(value, ty, &HostShape::Plain),
        });
        Self { method: event.method.into(), args: args.collect(), origin: event.at, invocation: event.invocation }
    }
}

impl From<interpret::Error> for RunError {
    fn from(error: interpret::Error) -> Self {
        let kind =
            if error.kind == interpret::ErrorKind::NeedsGpu { ErrorKind::Unsupported } else { ErrorKind::Failed };
        Self { kind, message: error.message, origin: Some(error.at) }
    }
}
