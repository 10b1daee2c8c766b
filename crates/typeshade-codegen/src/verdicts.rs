//! Where each function can run: the verdicts of [`tiers`], less what exceeds the limits that every device has.
//!
//! A kernel function is judged by the passes of its plan. It keeps that plan whatever the verdict, since a device may
//! offer more.

mod values;
mod webgl2;
mod webgpu;

use typeshade_analysis::tiers::{self, Lost, Tier, Verdicts};
use typeshade_analysis::{Analysis, Effects};
use typeshade_diagnostics::Span;
use typeshade_ir::layout::{self, Space};
use typeshade_ir::{Entry, FunctionId, FunctionKind, Global, IoBinding, Module, StageIo, Type};

pub(crate) use self::webgpu::vertex_storage;
use crate::plan::kernel::{self, Source};
use crate::plan::unit::Unit;
use typeshade_analysis::schedule::Schedule;

/// The verdicts of every exported function and entry.
pub fn verdicts(analysis: &Analysis) -> Vec<Verdicts> {
    tiers::verdicts(analysis).into_iter().map(|verdicts| within_limits(analysis, verdicts)).collect()
}

/// The verdicts of one function, or `None` when it is neither exported nor an entry.
pub fn verdicts_of(analysis: &Analysis, function: FunctionId) -> Option<Verdicts> {
    tiers::verdicts_of(analysis, function).map(|verdicts| within_limits(analysis, verdicts))
}

/// `Ok` when a limit is kept.
type Check = Result<(), Lost>;

/// An entry, with the module that it is in: the author's, or that of a plan.
struct Pipeline<'a> {
    module: &'a Module,
    effects: &'a Effects,
    entry: &'a Entry,
}

fn within_limits(analysis: &Analysis, mut verdicts: Verdicts) -> Verdicts {
    let is_on_a_gpu = verdicts.runs(Tier::WebGpu) || verdicts.runs(Tier::WebGl2);
    let Some(id) = verdicts.function.filter(|_| is_on_a_gpu) else { return verdicts };
    let Analysis { module, effects, .. } = analysis;
    values::judge(analysis, id, &mut verdicts);
    if let Some(entry) = module.entry(id) {
        let pipeline = Pipeline { module, effects, entry };
        verdicts.require(Tier::WebGpu, webgpu::check(&pipeline));
        verdicts.require(Tier::WebGl2, webgl2::check(&pipeline, webgl2::own_textures(&pipeline)));
    } else if !is_far_from_limits(&analysis.kernels[&id].schedule) {
        judge_passes(analysis, id, &mut verdicts);
    }
    verdicts
}

/// Spares most kernel functions their planning.
fn is_far_from_limits(schedule: &Schedule) -> bool {
    let function = &schedule.function;
    let FunctionKind::Kernel { workgroup_size, .. } = function.kind else { return true };
    let params = function.params.iter().map(|param| &function[param.local].ty);
    let arrays = function
        .locals
        .iter()
        .map(|local| &local.ty)
        .filter(|ty| ty.is_runtime_array() || matches!(ty, Type::Collection(_)));
    let handles = params.filter(|ty| matches!(ty, Type::Texture(_) | Type::Sampler { .. }));
    // Beside its arrays, a pass binds at most the state, the tables, its extents, and the buffers of the loops.
    let own = schedule.parallels().map(|it| usize::from(!it.is_plain()) + it.scatters.len() + it.appends.len());
    let buffers = (arrays.count() + 3 + own.sum::<usize>()) as u64;
    let scans = schedule.parallels().any(|it| !it.scans.is_empty() || it.appends.len() > 1);
    let sizes = function.locals.iter().map(|local| layout::size(&local.ty, Space::Uniform).saturating_add(16));
    buffers <= webgpu::STORAGE_BUFFERS.most
        && handles.count() as u64 <= webgpu::STORAGE_TEXTURES.most
        && sizes.fold(0, u64::saturating_add) <= webgpu::WORKGROUP_MEMORY.most
        && workgroup_size.is_none()
        && !scans
}

fn judge_passes(analysis: &Analysis, id: FunctionId, verdicts: &mut Verdicts) {
    let (mut unit, mut host) = (Unit::for_kernel(analysis, id), Unit::for_kernel(analysis, id));
    let Ok(draft) = kernel::plan(&Source::scheduled(analysis, id), &mut unit, &mut host).draft else { return };
    let (module, effects) = (&unit.module, &Effects::of(&unit.module));
    for pass in &draft.passes {
        let pipeline = Pipeline { module, effects, entry: module.entry(pass.entry).expect("a pass is an entry") };
        let own_textures = if pass.iterations.is_some() { 0 } else { webgl2::own_textures(&pipeline) };
        verdicts.require(Tier::WebGpu, webgpu::check(&pipeline));
        verdicts.require(Tier::WebGl2, webgl2::check(&pipeline, own_textures));
    }
}

impl Pipeline<'_> {
    fn globals(&self) -> impl Iterator<Item = &Global> {
        self.effects[self.entry.function].globals.iter().map(|used| &self.module[used.id])
    }

    fn count_globals(&self, test: impl Fn(&Global) -> bool) -> u64 {
        self.globals().filter(|global| test(global)).count() as u64
    }

    /// The entry's name, or the loop that a pass runs.
    fn origin(&self) -> Span {
        self.module[self.entry.function].origin
    }

    /// One past the highest location among `values`.
    fn locations<'v>(values: impl IntoIterator<Item = &'v StageIo>) -> u64 {
        let end = |binding: &IoBinding| match binding {
            IoBinding::Location { location, .. } => u64::from(*location) + 1,
            IoBinding::Builtin { .. } => 0,
        };
        values.into_iter().flat_map(StageIo::bindings).map(end).max().unwrap_or(0)
    }
}
