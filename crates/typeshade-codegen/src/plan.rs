//! Compiles kernel functions, compute entries and plain functions to plans.
//!
//! Every pass is built as core IR, in a [`Draft`], and only then printed. `docs/plans.md` describes what comes out.

pub(crate) mod draft;
mod fusion;
mod guards;
pub(crate) mod kernel;
mod output;
pub(crate) mod signature;
mod single;
pub(crate) mod unit;

use smol_str::SmolStr;
use typeshade_analysis::Analysis;
use typeshade_analysis::effects::{EffectLookup, FunctionEffects};
use typeshade_ir::plan::{Fusion, Plan};
use typeshade_ir::{ExportKind, FunctionId, GlobalId, Module, OrderedMap, Slot, Stage};

use self::draft::Draft;
use self::kernel::{Planned, Source};
use self::signature::Signature;
use self::unit::Unit;
use crate::{Comment, Fp64Flavor, Options, Scope, Shader, verdicts, webgl2};

#[derive(Clone, Copy, Debug, Default)]
pub struct PlanOptions {
    pub fp64_flavor: Fp64Flavor,
    /// Whether kernel functions also get what fusing needs.
    pub fuses: bool,
    /// Whether each function also gets its plan for WebGL2.
    pub has_webgl2: bool,
    /// Whether kernel functions also get an end that leaves their result on the device.
    pub keeps_results: bool,
    pub records_console: bool,
}

pub type WebGl2Plans = OrderedMap<FunctionId, Result<webgl2::Plan, String>>;

/// Plans, and the code that they need on the host.
#[derive(Clone, Debug)]
pub struct Compiled {
    pub plans: Vec<(FunctionId, Plan)>,
    /// If they were asked for: each function's plan for WebGL2, or why it has none.
    pub webgl2: WebGl2Plans,
    /// The author's module with the host functions added. They are strict, and take every argument by value.
    pub host: Module,
    /// By the names that host calls use.
    pub host_functions: OrderedMap<SmolStr, FunctionId>,
}

/// The plans of every exported kernel function and every compute entry of a program with no errors.
pub fn compile(analysis: &Analysis, options: PlanOptions) -> Compiled {
    let module = &analysis.module;
    let is_compute = |id| module.entry(id).is_some_and(|entry| entry.stage == Stage::Compute);
    let exported = module.exports.iter().filter_map(|export| match export.kind {
        ExportKind::Function { id, .. } if module[id].is_kernel() || is_compute(id) => Some((export.name.clone(), id)),
        _ => None,
    });
    let mut functions: Vec<(SmolStr, FunctionId)> = exported.collect();
    for id in module.entries.iter().map(|entry| entry.function).filter(|&id| is_compute(id)) {
        if functions.iter().all(|(_, listed)| *listed != id) {
            functions.push((module[id].name.clone(), id));
        }
    }
    compile_functions(analysis, functions, options)
}

/// [`compile`] for these functions alone, each with the name of its plan. They may also be plain functions, or
/// fragment entries, whose one pass is then for a render pipeline.
pub fn compile_functions(
    analysis: &Analysis,
    functions: impl IntoIterator<Item = (SmolStr, FunctionId)>,
    options: PlanOptions,
) -> Compiled {
    let mut host = Unit::new(analysis.module.clone(), Slot::default());
    let mut webgl2 = WebGl2Plans::default();
    let plans = functions.into_iter().map(|(name, id)| (id, plan(analysis, name, id, &mut host, &mut webgl2, options)));
    let plans = plans.collect();
    Compiled { webgl2, ..Compiled::new(analysis, plans, host) }
}

/// Only what the CPU needs of a function's plan: its parameters, its overrides and its checks.
pub fn compile_checks(analysis: &Analysis, name: SmolStr, id: FunctionId) -> Compiled {
    let mut host = Unit::new(analysis.module.clone(), Slot::default());
    let source = analysis.kernels.contains_key(&id).then(|| Source::written(analysis, id));
    let checks = source.and_then(|source| kernel::checks(&source, &mut host).checks);
    let plan =
        Plan { output: output::of(analysis, id, &mut host), checks, ..Signature::of(analysis, id).into_plan(name) };
    Compiled::new(analysis, vec![(id, plan)], host)
}

/// The plans of [`compile`], without their host functions.
pub fn plans(analysis: &Analysis, options: PlanOptions) -> Vec<Plan> {
    compile(analysis, options).plans.into_iter().map(|(_, plan)| plan).collect()
}

impl Compiled {
    fn new(analysis: &Analysis, plans: Vec<(FunctionId, Plan)>, host: Unit) -> Self {
        let added = host.module.functions.iter().skip(analysis.module.functions.len());
        let host_functions = added.map(|(&id, function)| (function.name.clone(), id)).collect();
        Self { plans, webgl2: WebGl2Plans::default(), host: host.module, host_functions }
    }
}

fn plan(
    analysis: &Analysis,
    name: SmolStr,
    id: FunctionId,
    host: &mut Unit,
    webgl2: &mut WebGl2Plans,
    options: PlanOptions,
) -> Plan {
    let mut signature = Signature::of(analysis, id);
    let is_kernel = analysis.kernels.contains_key(&id);
    let mut unit = if is_kernel { Unit::for_kernel(analysis, id) } else { Unit::for_function(analysis, id) };
    let untested = |draft| Planned { checks: None, preflight: None, draft };
    let Planned { checks, preflight, draft } = match analysis.module.entry(id) {
        _ if is_kernel => {
            let mut source = Source::scheduled(analysis, id);
            (source.keeps_result, source.records_console) = (options.keeps_results, options.records_console);
            kernel::plan(&source, &mut unit, host)
        }
        Some(_) => untested(Ok(single::entry(&signature, id))),
        None => untested(single::function(analysis, &signature, id, &mut unit)),
    };
    if options.has_webgl2 {
        let draft = draft.as_ref().map_err(String::clone);
        webgl2.insert(id, draft.and_then(|draft| webgl2::plan(analysis, id, draft, &unit.module)));
    }
    let output = output::of(analysis, id, host);
    let draft = match draft {
        Ok(draft) => draft,
        Err(reason) => return Plan { output, checks, reason: Some(reason), ..signature.into_plan(name) },
    };
    let (mut gpu, override_names) = draft.print(&unit.module, options);
    signature.complete(&draft, &override_names);
    let logs = gpu.passes.iter().any(|pass| pass.console.is_some());
    gpu.fusion = (options.fuses && is_kernel).then(|| match logs {
        true => Fusion::Alone { why: format!("`{name}` records `console` calls") },
        false => fusion::fusion(analysis, id, options.fp64_flavor),
    });
    Plan { output, checks, preflight, gpu: Some(gpu), ..signature.into_plan(name) }
}

/// The author's module with the entries of its kernel loops added, and the WGSL of that.
#[derive(Clone, Debug)]
pub struct OneModule {
    pub module: Module,
    pub shader: Shader,
}

/// One valid module for a whole file or, under [`Scope::Function`], for one function of any kind. A comment says why
/// a kernel function stays on the CPU.
pub fn wgsl(analysis: &Analysis, options: &Options) -> OneModule {
    let module = &analysis.module;
    let (scope, mut options) = (options.scope, options.clone());
    let (mut unit, kernels): (Unit, Vec<FunctionId>) = match options.scope {
        Scope::Function(id) if analysis.kernels.contains_key(&id) => {
            options.scope = Scope::Whole;
            (Unit::for_kernel(analysis, id), vec![id])
        }
        Scope::Function(_) => (Unit::new(module.clone(), Slot::default()), Vec::new()),
        Scope::Whole => {
            // Group 0 also holds the compiler's own bindings, whose slots follow the author's.
            let last_group = module.globals.values().filter_map(|global| global.slot()).map(|slot| slot.group).max();
            let first = Slot { group: last_group.unwrap_or(0).saturating_add(1), binding: 0 };
            (Unit::new(module.clone(), first), analysis.kernels.keys().copied().collect())
        }
    };
    let exported = module.exports.iter().filter_map(|export| match export.kind {
        ExportKind::Function { id, .. } => Some(id),
        _ => None,
    });
    let roots: Vec<FunctionId> = if let Scope::Function(id) = scope { vec![id] } else { exported.collect() };
    for id in roots.into_iter().filter(|&id| module.entry(id).is_none() && !module[id].is_kernel()) {
        unit.guards.protect(&mut unit.module, analysis, id);
    }
    leave_out_idle_writers(analysis, &mut unit.module);
    if options.is_for_browsers && options.scope == Scope::Whole {
        leave_out_refused(analysis, &mut unit.module, &mut options.comments);
    }
    let mut host = Unit::new(module.clone(), Slot::default());
    for id in kernels {
        let mut source = Source::scheduled(analysis, id);
        source.may_use_features = false;
        match kernel::plan(&source, &mut unit, &mut host).draft {
            Ok(Draft { comments, .. }) => options.comments.extend(comments),
            Err(reason) => {
                let text = format!("`{}` stays on the CPU: {reason}", source.function.display_name);
                options.comments.push(Comment { above: None, text });
            }
        }
    }
    OneModule { shader: crate::wgsl::emit(&unit.module, &options), module: unit.module }
}

/// A binding stays read-only if no entry reaches the function that writes it.
fn leave_out_idle_writers(analysis: &Analysis, module: &mut Module) {
    let is_refused = |id: GlobalId| analysis.module[id].is_inferred && !analysis.module[id].is_writable();
    let writes = |effects: &FunctionEffects| effects.written_globals().any(|used| is_refused(used.id));
    module.functions.retain(|&id, _| !analysis.effects.get(id).is_some_and(writes));
}

/// Such a vertex entry would take the other entries of its module down with it.
fn leave_out_refused(analysis: &Analysis, module: &mut Module, comments: &mut Vec<Comment>) {
    for entry in std::mem::take(&mut module.entries) {
        let Err(lost) = verdicts::vertex_storage(&analysis.module, &analysis.effects, &entry) else {
            module.entries.push(entry);
            continue;
        };
        module.functions.shift_remove(&entry.function);
        let text = format!("`{}` is left out: {}", analysis.module[entry.function].display_name, lost.reason);
        comments.push(Comment { above: None, text });
    }
}
