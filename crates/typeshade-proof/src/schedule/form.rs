//! Finds what keeps a function on the CPU although each of its loops has its steps.

use typeshade_analysis::effects::{FunctionEffects, Special, UseKind};
use typeshade_analysis::schedule::{Schedule, Step};
use typeshade_diagnostics::Span;
use typeshade_ir::{Stmt, Type};

use super::any_step;
use crate::code;
use crate::context::Context;
use crate::dialect::gpu_form::{Check, missing, reach};

/// `suits_dialect` tells that the dialect has found no obstacle.
pub fn check(context: &Context<'_>, effects: &FunctionEffects, schedule: &Schedule, suits_dialect: bool) -> Check {
    let has_control = any_step(&schedule.steps, |step| matches!(step, Step::Branch { .. } | Step::Repeat { .. }));
    let is_straight = suits_dialect && !has_control;
    reach(context, effects, &|_| !is_straight)?;
    if let Some((special, site)) = effects.reaches(Special::is_observable).filter(|_| !is_straight) {
        let name = if let Special::Builtin(builtin) = special { builtin.name() } else { "console" };
        let reason = format!("it calls `{name}` between its loops, where a GPU may be at work");
        return missing(site.via, reason, "leave that call to the host");
    }
    schedule.steps.iter().try_for_each(|step| collections(context, schedule, step, false))
}

/// The host makes room for what a step adds to a `Set` or a `Map`, and waits to enter it.
fn collections(context: &Context<'_>, schedule: &Schedule, step: &Step, is_repeated: bool) -> Check {
    let add_in = |code: &[Stmt]| -> Option<(Span, String)> {
        let writes = code::uses(context.effects, code).into_iter().filter(|used| used.kind == UseKind::Write);
        let mut adds = writes.filter_map(|write| Some((write.site.via, &schedule.function[write.root.local()?])));
        adds.find(|(_, local)| matches!(local.ty, Type::Collection(_))).map(|(at, local)| (at, local.name.to_string()))
    };
    let found = match step {
        Step::Once(stmt) => add_in(std::slice::from_ref(stmt)),
        Step::Parallel(parallel) if is_repeated => add_in(&parallel.body),
        Step::Parallel(parallel) => {
            let mut inner = None;
            code::each_stmt(&parallel.body, &mut |stmt| {
                inner = inner.take().or_else(|| code::as_loop(stmt).and_then(|_| add_in(std::slice::from_ref(stmt))));
            });
            inner
        }
        Step::Branch { then, otherwise, .. } => {
            return then.iter().chain(otherwise).try_for_each(|step| collections(context, schedule, step, is_repeated));
        }
        Step::Repeat { body, .. } => {
            return body.iter().try_for_each(|step| collections(context, schedule, step, true));
        }
        Step::Assume(_) | Step::Scratch { .. } => None,
    };
    let Some((at, name)) = found else { return Ok(()) };
    let reason = format!("it adds to `{name}` in a sequential loop, so the number of adds has no known limit");
    missing(at, reason, "push to an array instead, and let the host add its elements")
}
