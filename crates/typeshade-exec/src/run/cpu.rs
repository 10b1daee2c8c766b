//! A call on the interpreter.

use std::time::Instant;

use serde_json::Value as Json;
use typeshade_ir::HostShape;
use typeshade_ir::value::Value;

use super::call::Call;
use super::{ConsoleLine, ErrorKind, Outcome, RunError, Tier, Times, Written};
use crate::interpret::{self, ConsoleArgument, ConsoleEvent};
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
    let signature = &call.signature;
    let mut table = Table::new(&signature.checks, signature.plan(), call.limits.clone());
    call.arguments.iter().enumerate().for_each(|(parameter, argument)| table.enter(parameter, argument));
    table.check()?;
    let start = Instant::now();
    let mut interpreter = call.interpreter();
    let mut arguments = Vec::new();
    for (input, value) in signature.inputs.iter().zip(&call.arguments) {
        match input.binding {
            Some(global) => interpreter.bind(global, value.clone()),
            None => arguments.push(value.clone()),
        }
    }
    let mut pushed = Vec::new();
    let (result, mut after) = match signature.entry {
        Some(entry) => interpreter.dispatch(entry, call.workgroups).map(|()| (Value::Void, Vec::new()))?,
        None => {
            let returned = interpreter.call(signature.function, arguments)?;
            pushed = returned.pushed;
            (returned.result, returned.arguments)
        }
    };
    let total = start.elapsed();
    table.check_pushes(&pushed)?;
    let bindings = signature.inputs.iter().filter_map(|input| input.binding);
    after.extend(bindings.map(|global| interpreter.binding(global).cloned().unwrap_or_default()));
    Ok(Outcome {
        tier: Tier::Cpu,
        adapter: None,
        dispatches: 0,
        width: 0,
        result: signature.result_to_json(&result, &after, &pushed),
        written: signature.written(&after),
        pushed: signature.pushed(&pushed),
        console: interpreter.take_console().into_iter().map(ConsoleLine::from).collect(),
        passed_over: Vec::new(),
        times: Times { total, gpu: None },
    })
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
