//! Plans for WebGL2, which has only draws. `docs/webgl2.md` describes them.
//!
//! A plan starts from the draft of the WebGPU plan, and keeps its buffers and its host code. Each pass becomes
//! fragment shaders: a loop by [`pixels`], and any other compute entry by [`invocations`].

mod format;
mod invocations;
mod pixels;
mod resume;

use typeshade_analysis::Analysis;
use typeshade_analysis::tiers;
use typeshade_ir::plan::{Step, Workgroups};
use typeshade_ir::{FunctionId, GlobalId, Module, OrderedSet, Stage};

pub use self::format::*;
use crate::glsl::{self, BindingKind};
use crate::legalize::prune::reached_from;
use crate::plan::draft::{Draft, DraftPass};
use crate::{BindingSource, Fp64Flavor};

/// WebGL2 does not tell which driver it runs on, and this flavour is right on all.
const FLAVOR: Fp64Flavor = Fp64Flavor::Integer;

/// The plan of function `id`, from its draft and the module of that, or why it has none.
pub(crate) fn plan(analysis: &Analysis, id: FunctionId, draft: &Draft, module: &Module) -> Result<Plan, String> {
    tiers::webgl2_runtime(analysis, id).map_err(|lost| lost.reason)?;
    let (passes, bound): (Vec<Pass>, Vec<OrderedSet<GlobalId>>) =
        draft.passes.iter().map(|it| number_resources(pass(analysis, id, it, module))).unzip();
    let mut steps = draft.steps.clone();
    for (number, step) in steps.iter_mut().enumerate() {
        let Step::Dispatch { pass, resources, workgroups, .. } = step else { continue };
        *resources = bound[*pass].iter().map(|&id| draft.resource_of(number, BindingSource::Global(id))).collect();
        match workgroups {
            Workgroups::Count { per, .. } => *per = pixels::BLOCK,
            // Every element is drawn whatever the range, so the host need not wait to learn it.
            Workgroups::Indirect { .. } => *workgroups = Workgroups::One,
            Workgroups::One | Workgroups::Caller => {}
        }
    }
    Ok(Plan { resources: draft.resources.clone(), passes, steps, result: draft.result.clone() })
}

fn pass(analysis: &Analysis, id: FunctionId, draft: &DraftPass, module: &Module) -> Pass {
    let (name, module) = (&analysis.module[id].display_name, &reached_from(module, [draft.entry]));
    if module.entry(draft.entry).is_some_and(|entry| entry.stage != Stage::Compute) {
        return Pass { frame: Some(glsl::shader(module, draft.entry, FLAVOR)), ..Pass::default() };
    }
    if draft.iterations.is_none() && draft.level.is_none() {
        let comment = format!("`{name}`: a pixel for each invocation, which logs what it writes.");
        let invocations = invocations::print(glsl::legalize(module, &[draft.entry], FLAVOR), draft.entry, &comment);
        return Pass { invocations: Some(invocations), ..Pass::default() };
    }
    let mut pass = Pass::default();
    if let Some(iterations) = &draft.iterations {
        pass.map = pixels::elements(module, name, iterations);
    }
    if let Some(level) = &draft.level {
        pass.fold = Some(pixels::fold(module, name, level, draft.iterations.as_ref()));
    }
    pass
}

/// Gives the globals that the shaders of `pass` bind, and tells each binding its position among them.
fn number_resources(mut pass: Pass) -> (Pass, OrderedSet<GlobalId>) {
    let mut globals = OrderedSet::default();
    for binding in pass.shaders_mut().flat_map(|shader| &mut shader.bindings) {
        if !matches!(binding.kind, BindingKind::Workgroup { .. }) {
            binding.resource = Some(globals.insert_full(binding.global).0);
        }
    }
    (pass, globals)
}
