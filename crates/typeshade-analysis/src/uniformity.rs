//! Refuses a derivative, a sample, a barrier or a subgroup function that only some invocations may reach.
//!
//! Each function is summarized once, callees first, in terms of its parameters. The classes of the entries' inputs
//! then flow down the call graph. Where the dialect is silent this follows WGSL, so that a browser accepts the result.

mod class;
mod summary;

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_diagnostics::{Diagnostic, Rule, Severity, Span};
use typeshade_ir::{Builtin, BuiltinClass, DerivativeUniformity, Entry, Function, FunctionId, IoBinding, Stage};

use self::class::{Class, Flow, Level};
pub use self::summary::{Divergence, Lookups, Summary, summarize};
use self::summary::{Operation, Site};
use crate::effects::{FunctionEffects, Special};
use crate::stages::stages_of;

/// How a function is reached, joined over all of its calls.
#[derive(Default)]
struct Context {
    flow: Flow,
    arguments: Vec<Class>,
    stages: Vec<Stage>,
}

/// Whether a function reaches an operation that only all invocations together may run.
pub fn is_involved(effects: &FunctionEffects) -> bool {
    effects.reaches(|special| matches!(special, Special::Builtin(builtin) if needs_uniform_flow(builtin))).is_some()
}

/// `order` has callees first, and holds each function of the program that [`is_involved`].
pub fn check(
    entries: &[Entry],
    setting: DerivativeUniformity,
    lookups: Lookups<'_, '_>,
    order: &[FunctionId],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let Lookups { code, effects, summaries } = lookups;
    let checks_derivatives = setting != DerivativeUniformity::Off;
    let is_checked = |special: Special| match special {
        Special::Builtin(builtin) => needs_uniform_flow(builtin) && (checks_derivatives || !takes_derivatives(builtin)),
        _ => false,
    };
    let mut contexts: FxHashMap<FunctionId, Context> = FxHashMap::default();
    let mut reported: FxHashSet<Span> = FxHashSet::default();
    for &id in order.iter().rev().filter(|&&id| effects[id].reaches(is_checked).is_some()) {
        let entry = entries.iter().find(|entry| entry.function == id);
        let context = contexts.remove(&id).unwrap_or_else(|| uncalled(&code[id], entry));
        // A kernel function that synchronizes stays on the CPU, where its one invocation is uniform.
        if code[id].is_kernel() {
            effects.body(id).callees.iter().for_each(|(callee, _)| _ = contexts.entry(*callee).or_default());
            continue;
        }
        let of_entry = entry.map(|entry| summarize(lookups, id, Some(entry)));
        let summary = of_entry.as_ref().unwrap_or_else(|| summaries(id));
        for site in summary.sites.values() {
            match site.operation {
                Operation::Call(callee) => contexts.entry(callee).or_default().add_call(site, &context),
                Operation::Builtin(builtin) if is_checked(Special::Builtin(builtin)) => {
                    let finding = judge(setting, builtin, site, &context);
                    diagnostics.extend(finding.filter(|finding| reported.insert(finding.at)));
                }
                Operation::Builtin(_) => {}
            }
        }
    }
}

/// Whether an input of a compute entry is the same in all invocations of a workgroup.
pub fn is_uniform_input(binding: &IoBinding) -> bool {
    matches!(
        binding,
        IoBinding::Builtin { name: "workgroup_id" | "num_workgroups" | "subgroup_size" | "num_subgroups", .. }
    )
}

pub fn takes_derivatives(builtin: Builtin) -> bool {
    builtin.class() == BuiltinClass::Derivative || Special::Builtin(builtin).is_implicit_sample()
}

fn needs_uniform_flow(builtin: Builtin) -> bool {
    takes_derivatives(builtin) || matches!(builtin.class(), BuiltinClass::Barrier | BuiltinClass::Subgroup)
}

fn uncalled(function: &Function, entry: Option<&Entry>) -> Context {
    let arguments = function.params.iter().map(|param| Class::new(Level::Unknown, function[param.local].origin));
    let stages = entry.iter().map(|entry| entry.stage).collect();
    Context { flow: Flow::default(), arguments: arguments.collect(), stages }
}

impl Context {
    fn add_call(&mut self, call: &Site, caller: &Self) {
        self.flow = self.flow.join(caller.flow_at(call));
        self.arguments.resize(call.arguments.len(), Class::default());
        for (joined, argument) in self.arguments.iter_mut().zip(&call.arguments) {
            *joined = joined.join(argument.given(&caller.arguments));
        }
        for stage in &caller.stages {
            if !self.stages.contains(stage) {
                self.stages.push(*stage);
            }
        }
    }

    fn flow_at(&self, site: &Site) -> Flow {
        site.flow.given(&self.arguments).join(self.flow)
    }
}

fn judge(setting: DerivativeUniformity, builtin: Builtin, site: &Site, context: &Context) -> Option<Diagnostic> {
    // A call in the wrong stage has its own error.
    if context.stages.iter().any(|stage| !stages_of(Special::Builtin(builtin)).contains(stage)) {
        return None;
    }
    let (name, flow) = (builtin.name(), context.flow_at(site));
    let operand = site.arguments.first().map_or_else(Class::default, |operand| operand.given(&context.arguments));
    let (cause, message, help) = if flow.all.level == Level::NonUniform {
        let message = format!("`{name}` must be reached by all invocations together, but only some may get here");
        (flow.all, message, remedy(builtin))
    } else if flow.branches.level == Level::Unknown && builtin.class() == BuiltinClass::Barrier {
        let message = format!("`{name}` is under a condition that is not known to be the same in all invocations");
        (flow.branches, message, "move it out of the branch, or test a constant or a uniform directly")
    } else if operand.level == Level::NonUniform {
        let message = format!("the last argument of `{name}` must be the same in all invocations");
        (operand, message, "build it from constants and uniforms")
    } else {
        return None;
    };
    let mut diagnostic = Diagnostic::new(Rule::Uniformity, site.at, message);
    let label =
        if cause.level == Level::Unknown { "is not known to be uniform" } else { "can differ between invocations" };
    diagnostic.label(cause.origin, format!("this {label}")).help(help);
    if takes_derivatives(builtin)
        && matches!(setting, DerivativeUniformity::Reported(severity) if severity != Severity::Error)
    {
        diagnostic.severity(Severity::Warning);
    }
    Some(diagnostic)
}

fn remedy(builtin: Builtin) -> &'static str {
    match builtin {
        Builtin::TextureSampleCompare => "call it above the branch or loop, or use `textureSampleCompareLevel`",
        Builtin::TextureSample | Builtin::TextureSampleBias => {
            "call it above the branch or loop, or use `textureSampleLevel` or `textureSampleGrad`"
        }
        _ if builtin.class() == BuiltinClass::Barrier => {
            "let every invocation reach it: put the work under the condition, and the barrier outside"
        }
        _ => "call it above the branch or loop, and use its result inside",
    }
}
