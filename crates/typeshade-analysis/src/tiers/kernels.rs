//! Where a kernel function runs.

use typeshade_ir::{
    Builtin, BuiltinClass, Function, FunctionId, Local, LocalId, Scalar, TexelFormat, TextureClass, Type,
};

use super::{Check, computes_on_webgl2, lost};
use crate::analysis::Analysis;
use crate::capabilities::Capabilities;
use crate::effects::Special;
use crate::integers::Position;
use crate::kernel::{Dialect, Kernel, KernelLoop, Obstacle, WriteForm};
use crate::phrases::variable_phrase;
use crate::schedule::{Parallel, Scatter};

pub(super) fn checks(analysis: &Analysis, id: FunctionId, kernel: &Kernel) -> [Check; 3] {
    let by_dialect = if kernel.is_portable { webgl2_by_dialect(analysis, id, kernel) } else { Ok(()) };
    [webgpu(kernel.obstacle()), by_dialect.and_then(|()| webgl2_runtime(analysis, id, kernel)), cpu(analysis, id)]
}

fn webgpu(obstacle: Option<&Obstacle>) -> Check {
    obstacle.map_or(Ok(()), |obstacle| lost(obstacle.at, &obstacle.reason))
}

fn has_no_reduction(function: &Function, dialect: &Dialect) -> Check {
    let Some(reduction) = dialect.loops.iter().find_map(|it| it.proof()?.reductions.first()) else { return Ok(()) };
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

/// The dialect's verdict.
pub(super) fn webgl2_by_dialect(analysis: &Analysis, id: FunctionId, kernel: &Kernel) -> Check {
    let (function, dialect) = (&analysis.module[id], &kernel.dialect);
    webgpu(dialect.obstacle.as_ref())?;
    drawable_parameters(function, kernel, !dialect.loops.is_empty())?;
    dialect.loops.iter().try_for_each(|looped| drawable_loop(function, looped))?;
    computes_on_webgl2(&Capabilities::of_function(&analysis.module, &analysis.effects, id))?;
    has_no_reduction(function, dialect)
}

/// WebGL2 draws each parallel step as one fragment program, with a pixel for each iteration.
pub(super) fn webgl2_runtime(analysis: &Analysis, id: FunctionId, kernel: &Kernel) -> Check {
    let schedule = &kernel.schedule;
    webgpu(kernel.obstacle())?;
    drawable_parameters(&analysis.module[id], kernel, schedule.parallels().next().is_some())?;
    schedule.parallels().try_for_each(|parallel| drawable_step(&schedule.function, parallel))?;
    computes_on_webgl2(&Capabilities::of_function(&analysis.module, &analysis.effects, id))
}

fn drawable_parameters(function: &Function, kernel: &Kernel, has_loop: bool) -> Check {
    let mut params = function.params.iter();
    params.try_for_each(|it| drawable_parameter(&function[it.local], kernel.written.contains(&it.local)))?;
    if has_loop { Ok(()) } else { lost(function.origin, "it has no loop, so WebGL2 has nothing to draw") }
}

fn drawable_step(function: &Function, parallel: &Parallel) -> Check {
    let (header, name) = (parallel.header(), |local: LocalId| &function[local].name);
    if let Some(Scatter { array, place, .. }) = parallel.scatters.first() {
        return lost(place.origin, format!("a loop scatters into `{}`, and WebGL2 has no atomics", name(*array)));
    }
    if let Some(&array) = parallel.appends.first() {
        return lost(header, format!("a loop pushes to `{}`, and WebGL2 cannot scan for the positions", name(array)));
    }
    if let Some(scan) = parallel.scans.first() {
        let variable = variable_phrase(function, scan.variable);
        return lost(header, format!("a loop reads the running value of {variable}, and WebGL2 has no scan"));
    }
    let mut target = None;
    for (array, (position, at)) in parallel.arrays.iter().filter_map(|it| Some((it.array, it.write?))) {
        let (name, is_scratch) = (name(array), function[array].is_hidden);
        let reason = match target.replace(name) {
            _ if is_scratch && !matches!(function[array].ty.element(), Some(Type::F32 | Type::I32 | Type::U32)) => {
                "a loop keeps more than a number for its next step, and a WebGL2 texel is one".to_owned()
            }
            Some(first) => format!("one loop writes both `{first}` and `{name}`, and a WebGL2 draw has one target"),
            None if position != Position::Elsewhere && parallel.in_order.is_none() => continue,
            None => {
                format!("a loop writes `{name}` elsewhere than at its counter, and a WebGL2 pixel writes only itself")
            }
        };
        return lost(if at.is_generated() { header } else { at }, reason);
    }
    if target.is_none() && parallel.reducers.is_empty() {
        return lost(header, "a loop writes no array, so WebGL2 has nothing to draw");
    }
    Ok(())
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
