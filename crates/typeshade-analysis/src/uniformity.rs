//! Refuses a derivative, a sample, a barrier or a subgroup function that only some invocations may reach.
//!
//! Each function is summarized once, callees first, in terms of its parameters. The classes of the entries' inputs
//! then flow down the call graph. Where the dialect is silent this follows WGSL, so that a browser accepts the result.

mod class;
mod summary;

use rustc_hash::{FxHashMap, FxHashSet};
use typeshade_diagnostics::{Diagnostic, Rule, Severity, Span};
use typeshade_ir::{Builtin, BuiltinClass, DerivativeUniformity, FunctionId, IoBinding, Module, Stage};

use self::class::{Class, Flow, Level};
use self::summary::{Operation, Site, Summary};
use crate::effects::Special;
use crate::stages::stages_of;
use crate::{Analysis, Effects};

/// How a function is reached, joined over all of its calls.
#[derive(Default)]
struct Context {
    flow: Flow,
    arguments: Vec<Class>,
    stages: Vec<Stage>,
}

pub fn check(module: &Module, effects: &Effects, diagnostics: &mut Vec<Diagnostic>) {
    let checks_derivatives = module.derivative_uniformity != DerivativeUniformity::Off;
    let is_checked = |special: Special| matches!(special, Special::Builtin(it) if needs_uniform_flow(it) && (checks_derivatives || !takes_derivatives(it)));
    let is_involved = |id: &FunctionId| effects[*id].reaches(is_checked).is_some();
    let involved: Vec<FunctionId> = effects.order().iter().copied().filter(is_involved).collect();
    if involved.is_empty() {
        return;
    }
    let needed = effects.reachable(involved.iter().copied().filter(|&id| !module[id].is_kernel()));
    let mut summaries: FxHashMap<FunctionId, Summary> = FxHashMap::default();
    for &id in effects.order().iter().filter(|id| needed.contains(*id)) {
        summaries.insert(id, summary::of(module, effects, &summaries, id));
    }

    let mut contexts: FxHashMap<FunctionId, Context> = FxHashMap::default();
    let mut reported: FxHashSet<Span> = FxHashSet::default();
    for &id in involved.iter().rev() {
        let context = contexts.remove(&id).unwrap_or_else(|| uncalled(module, id));
        // A kernel function that synchronizes stays on the CPU, where its one invocation is uniform.
        let Some(summary) = summaries.get(&id) else {
            effects[id].callees.iter().for_each(|(callee, _)| _ = contexts.entry(*callee).or_default());
            continue;
        };
        for site in summary.sites.values() {
            match site.operation {
                Operation::Call(callee) => contexts.entry(callee).or_default().add_call(site, &context),
                Operation::Builtin(builtin) if is_checked(Special::Builtin(builtin)) => {
                    let finding = judge(module, builtin, site, &context);
                    diagnostics.extend(finding.filter(|finding| reported.insert(finding.at)));
                }
                Operation::Builtin(_) => {}
            }
        }
    }
}

/// Whether a program would be refused without its `@diagnostic`.
pub fn needs_filter(analysis: &Analysis) -> bool {
    let module = Module { derivative_uniformity: DerivativeUniformity::Required, ..analysis.module.clone() };
    let mut diagnostics = Vec::new();
    check(&module, &analysis.effects, &mut diagnostics);
    !diagnostics.is_empty()
}

/// Whether an input of a compute entry is the same in all invocations of a workgroup.
pub fn is_uniform_input(binding: &IoBinding) -> bool {
    matches!(
        binding,
        IoBinding::Builtin { name: "workgroup_id" | "num_workgroups" | "subgroup_size" | "num_subgroups", .. }
    )
}

fn takes_derivatives(builtin: Builtin) -> bool {
    builtin.class() == BuiltinClass::Derivative || Special::Builtin(builtin).is_implicit_sample()
}

fn needs_uniform_flow(builtin: Builtin) -> bool {
    takes_derivatives(builtin) || matches!(builtin.class(), BuiltinClass::Barrier | BuiltinClass::Subgroup)
}

fn uncalled(module: &Module, id: FunctionId) -> Context {
    let function = &module[id];
    let arguments = function.params.iter().map(|param| Class::new(Level::Unknown, function[param.local].origin));
    let stages = module.entry(id).iter().map(|entry| entry.stage).collect();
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

fn judge(module: &Module, builtin: Builtin, site: &Site, context: &Context) -> Option<Diagnostic> {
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
        && matches!(module.derivative_uniformity, DerivativeUniformity::Reported(severity) if severity != Severity::Error)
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
