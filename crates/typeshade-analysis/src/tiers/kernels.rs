//! Where a kernel function runs.

use typeshade_ir::{Builtin, BuiltinClass, Function, FunctionId, Local, Scalar, TexelFormat, TextureClass, Type};

use super::{Check, computes_on_webgl2, lost};
use crate::analysis::Analysis;
use crate::capabilities::Capabilities;
use crate::effects::Special;
use crate::kernel::{Kernel, KernelLoop, WriteForm, variable_phrase};

pub(super) fn checks(analysis: &Analysis, id: FunctionId, kernel: &Kernel) -> [Check; 3] {
    let webgl2 = webgl2_runtime(analysis, id, kernel).and_then(|()| has_no_reduction(&analysis.module[id], kernel));
    [webgpu(kernel), webgl2, cpu(analysis, id)]
}

fn webgpu(kernel: &Kernel) -> Check {
    kernel.obstacle.as_ref().map_or(Ok(()), |obstacle| lost(obstacle.at, &obstacle.reason))
}

fn has_no_reduction(function: &Function, kernel: &Kernel) -> Check {
    let Some(reduction) = kernel.loops.iter().find_map(|it| it.proof()?.reductions.first()) else { return Ok(()) };
    let name = variable_phrase(function, reduction.variable);
    lost(
        reduction.at,
        format!(
            "a loop reduces {name}, which the dialect does not promise on WebGL2, though typeshade's own runtime runs it there"
        ),
    )
}

fn cpu(analysis: &Analysis, id: FunctionId) -> Check {
    let function = &analysis.module[id];
    let samples = |special: Special| {
        use Builtin::{TextureDimensions, TextureLoad, TextureNumLayers, TextureNumSamples, TextureStore};
        special.is_class(BuiltinClass::Texture)
            && !matches!(
                special,
                Special::Builtin(TextureLoad | TextureStore | TextureDimensions | TextureNumLayers | TextureNumSamples)
            )
    };
    if let Some((_, site)) = analysis.effects[id].reaches(samples) {
        return lost(site.via, "it samples a texture, which only a GPU does");
    }
    for Local { name, ty, origin, .. } in function.params.iter().map(|param| &function[param.local]) {
        if matches!(ty, Type::Texture(it) if matches!(it.class, TextureClass::Storage(TexelFormat::Rgba16Float, _))) {
            return lost(*origin, format!("`{name}` has the format `rgba16float`, which the CPU tier cannot hold"));
        }
    }
    Ok(())
}

/// WebGL2 draws each loop as one fragment program, with a pixel for each iteration.
pub(super) fn webgl2_runtime(analysis: &Analysis, id: FunctionId, kernel: &Kernel) -> Check {
    webgpu(kernel)?;
    let function = &analysis.module[id];
    function
        .params
        .iter()
        .try_for_each(|it| drawable_parameter(&function[it.local], kernel.written.contains(&it.local)))?;
    if kernel.loops.is_empty() {
        return lost(function.origin, "it has no loop, so WebGL2 has nothing to draw");
    }
    kernel.loops.iter().try_for_each(|looped| drawable_loop(function, looped))?;
    computes_on_webgl2(&Capabilities::of_function(&analysis.module, &analysis.effects, id))
}

fn drawable_parameter(Local { name, ty, origin, .. }: &Local, is_written: bool) -> Check {
    let reason = match ty {
        Type::Scalar(_) | Type::Vector(..) => return Ok(()),
        Type::Array(array) if ty.is_runtime_array() => match &array.element {
            &(Type::F32 | Type::I32 | Type::U32) => return Ok(()),
            element if !is_written && is_readable(element) => return Ok(()),
            element => format!("`{name}` is an array of `{element}`, and a WebGL2 texel is one 4-byte number"),
        },
        Type::Collection(_) => format!("`{name}` is a `{ty}`, and WebGL2 takes no collection"),
        Type::Texture(_) => format!("`{name}` is a texture, which a kernel function cannot take on WebGL2"),
        _ => format!("`{name}` has the type `{ty}`, and WebGL2 passes only numbers and vectors"),
    };
    lost(*origin, reason)
}

fn is_readable(element: &Type) -> bool {
    !matches!(element, Type::Vector(_, 4)) && !element.contains(&|ty| ty.scalar() == Some(Scalar::F64))
}

fn drawable_loop(function: &Function, looped: &KernelLoop) -> Check {
    let Some(proof) = looped.proof() else { return Ok(()) };
    let mut target = None;
    for (array, write) in proof.writes() {
        let name = &function[array].name;
        let reason = match (&write.form, target.replace(name)) {
            (WriteForm::Scatter(_), _) => format!("a loop scatters into `{name}`, and WebGL2 has no atomics"),
            (WriteForm::Push, _) => format!("a loop pushes to `{name}`, and WebGL2 cannot scan for the positions"),
            (_, Some(first)) => {
                format!("one loop writes both `{first}` and `{name}`, and a WebGL2 draw has one target")
            }
            (form, None) if form.is_at_counter() => continue,
            _ => format!("a loop writes `{name}` elsewhere than at its counter, and a WebGL2 pixel writes only itself"),
        };
        return lost(write.at, reason);
    }
    if target.is_none() && proof.reductions.is_empty() {
        return lost(looped.header, "a loop writes no array, so WebGL2 has nothing to draw");
    }
    let Some((array, at)) = proof.arrays.iter().find_map(|used| Some((used.array, used.length_read?))) else {
        return Ok(());
    };
    lost(at, format!("an iteration needs the length of `{}`, and GLSL has no array length", function[array].name))
}
