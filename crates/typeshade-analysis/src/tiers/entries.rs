//! Where an entry runs. It is never proved: what counts is what it reaches.

use typeshade_ir::{Dimension, Entry, GlobalKind, IoBinding, Scalar, Stage, StageIo, TextureClass, TextureType, Type};

use super::{Check, has_glsl_form, lost, needs_no_gpu_builtin};
use crate::capabilities::{Capabilities, Capability};
use crate::pipeline::Analysis;

pub(super) fn checks(analysis: &Analysis, entry: &Entry) -> [Check; 3] {
    let capabilities = Capabilities::of_entry(&analysis.module, &analysis.effects, entry);
    let (webgl2, is_callable) = match entry.stage {
        Stage::Compute => (passes(analysis, entry, &capabilities), Ok(())),
        _ => (has_glsl_form(&capabilities), full_screen(analysis, entry)),
    };
    [Ok(()), webgl2, is_callable.and_then(|()| cpu(analysis, entry))]
}

/// WebGL2 runs a compute entry in passes, which give it storage, atomics, workgroup memory and barriers.
fn passes(analysis: &Analysis, entry: &Entry, capabilities: &Capabilities) -> Check {
    for used in &analysis.effects[entry.function].globals {
        let global = &analysis.module[used.id];
        if let Type::Texture(texture) = global.ty
            && !matches!(
                texture,
                TextureType {
                    class: TextureClass::Sampled(_),
                    dimension: Dimension::D2,
                    is_array: false,
                    is_multisampled: false
                }
            )
        {
            let reason = format!("`{}` is a `{texture}`, and compute on WebGL2 takes only a `texture_2d`", global.name);
            return lost(used.site.via, reason);
        }
    }
    for &(capability, at) in &capabilities.used {
        let what = match capability {
            Capability::F16 => "`f16`",
            Capability::Subgroups => "subgroups",
            Capability::TextureGather => "texture gather",
            Capability::Packed4x8Dot => "integer `4x8` functions",
            _ => continue,
        };
        return lost(at, format!("WebGL2 has no {what}"));
    }
    Ok(())
}

fn bindings(io: &StageIo) -> &[IoBinding] {
    match io {
        StageIo::Value(binding) => std::slice::from_ref(binding),
        StageIo::Struct(bindings) => bindings,
    }
}

/// The one kind of render entry that a host draws without a pipeline of its own.
fn full_screen(analysis: &Analysis, entry: &Entry) -> Check {
    let function = &analysis.module[entry.function];
    let only = "and the CPU draws only full-screen fragment entries";
    if entry.stage == Stage::Vertex {
        return lost(function.origin, format!("it is a vertex entry, {only}"));
    }
    let is_given = |it: &IoBinding| matches!(it, IoBinding::Builtin { name: "position" | "front_facing", .. });
    if let Some((_, param)) =
        entry.inputs.iter().zip(&function.params).find(|(io, _)| !bindings(io).iter().all(is_given))
    {
        let param = &function[param.local];
        return lost(param.origin, format!("`{}` needs a pipeline to supply it, {only}", param.name));
    }
    let colour = match &function.result {
        Type::Struct(output) => output.fields.first().map(|field| &field.ty),
        result => Some(result),
    };
    match (entry.output.as_ref().map(bindings), colour) {
        (Some([IoBinding::Location { location: 0, .. }]), Some(Type::Vector(Scalar::F32, 4))) => Ok(()),
        _ => lost(function.origin, format!("its result is not one `vec4` at location 0, {only}")),
    }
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
