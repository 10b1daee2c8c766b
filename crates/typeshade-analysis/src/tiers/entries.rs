//! Where an entry runs. It is never proved: what counts is what it reaches.

use typeshade_ir::{Entry, GlobalKind, IoBinding, Scalar, Stage, StageIo, Type};

use super::{Check, computes_on_webgl2, lost, needs_no_gpu_builtin};
use crate::analysis::Analysis;
use crate::capabilities::Capabilities;

pub(super) fn checks(analysis: &Analysis, entry: &Entry) -> [Check; 3] {
    let capabilities = Capabilities::of_entry(&analysis.module, &analysis.effects, entry);
    let (webgl2, is_callable) = match entry.stage {
        Stage::Compute => (computes_on_webgl2(&capabilities), Ok(())),
        _ => (capabilities.no_glsl.map_or(Ok(()), |lack| lost(lack.at, lack.reason)), full_screen(analysis, entry)),
    };
    [Ok(()), webgl2, is_callable.and_then(|()| cpu(analysis, entry))]
}

/// Whether it is the one kind of render entry that a host draws without a pipeline of its own.
pub fn is_full_screen(analysis: &Analysis, entry: &Entry) -> bool {
    entry.stage == Stage::Fragment && full_screen(analysis, entry).is_ok()
}

fn full_screen(analysis: &Analysis, entry: &Entry) -> Check {
    let function = &analysis.module[entry.function];
    let only = "and the CPU draws only full-screen fragment entries";
    if entry.stage == Stage::Vertex {
        return lost(function.origin, format!("it is a vertex entry, {only}"));
    }
    let is_given = |it: &IoBinding| matches!(it, IoBinding::Builtin { name: "position" | "front_facing", .. });
    if let Some((_, param)) =
        entry.inputs.iter().zip(&function.params).find(|(io, _)| !io.bindings().iter().all(is_given))
    {
        let param = &function[param.local];
        return lost(param.origin, format!("`{}` needs a pipeline to supply it, {only}", param.name));
    }
    if !has_one_colour(analysis, entry) {
        return lost(function.origin, format!("its result is not one `vec4` at location 0, {only}"));
    }
    Ok(())
}

pub fn has_one_colour(analysis: &Analysis, entry: &Entry) -> bool {
    let colour = match &analysis.module[entry.function].result {
        Type::Struct(output) => output.fields.first().map(|field| &field.ty),
        result => Some(result),
    };
    let is_first_target = |io: &StageIo| matches!(io.bindings(), [IoBinding::Location { location: 0, .. }]);
    entry.output.as_ref().is_some_and(is_first_target) && colour == Some(&Type::Vector(Scalar::F32, 4))
}

fn cpu(analysis: &Analysis, entry: &Entry) -> Check {
    let effects = &analysis.effects[entry.function];
    for used in &effects.globals {
        let global = &analysis.module[used.id];
        let name = &global.name;
        if matches!(global.kind, GlobalKind::Handle(_)) {
            let what = if matches!(global.ty, Type::Texture(_)) { "texture" } else { "sampler" };
            return lost(used.site.via, format!("it reaches the {what} `{name}`, which an entry has only on a GPU"));
        }
        if global.slot().is_some() && global.ty.contains(&|ty| matches!(ty, Type::Matrix { scalar: Scalar::F64, .. })) {
            return lost(used.site.via, format!("`{name}` holds a matrix of `f64`, for which a host has no value"));
        }
    }
    needs_no_gpu_builtin(effects)
}
