//! HLSL, for Direct3D 12.

use naga::back::hlsl;
use naga::{Module, TypeInner};

use super::{Translation, Validated, failure, validator, with_defaults, workgroup_count};
use crate::{InternalError, Shader};

/// A slot's group is the register space, and its binding the register.
pub fn hlsl(shader: &Shader) -> Result<Translation, InternalError> {
    let Validated { mut module, mut info } = with_defaults(shader)?;
    let count_slot = workgroup_count::read_from_uniform(&mut module);
    if count_slot.is_some() {
        info = validator().validate(&module).map_err(failure)?;
    }
    let binding_map = module.global_variables.iter().filter_map(|(_, global)| global.binding).map(|slot| {
        let space = u8::try_from(slot.group).map_err(failure)?;
        Ok((slot, hlsl::BindTarget { space, register: slot.binding, restrict_indexing: true, ..Default::default() }))
    });
    let binding_map = binding_map.collect::<Result<_, InternalError>>()?;
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_2, binding_map, ..hlsl::Options::default() };
    let (mut code, pipeline) = (String::new(), hlsl::PipelineOptions::default());
    let written = hlsl::Writer::new(&mut code, &options, &pipeline).write(&module, &info, None).map_err(failure)?;
    Translation::new(&module, &bind_samplers(&module, &code), written.entry_point_names, count_slot)
}

/// naga takes each sampler from a heap, through a buffer of indexes that only wgpu fills. This gives each the register
/// of its slot, and drops the heaps and the buffers.
fn bind_samplers(module: &Module, code: &str) -> String {
    const HEAP_DECLARATIONS: [&str; 3] = [
        "SamplerState nagaSamplerHeap[",
        "SamplerComparisonState nagaComparisonSamplerHeap[",
        "StructuredBuffer<uint> ",
    ];
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let samplers = globals.filter(|global| matches!(module.types[global.ty].inner, TypeInner::Sampler { .. }));
    let mut slots = samplers.filter_map(|sampler| sampler.binding);
    let mut bound = String::new();
    for line in code.lines().filter(|line| !HEAP_DECLARATIONS.iter().any(|start| line.starts_with(start))) {
        if let Some((declared, _)) = line.strip_prefix("static const ").and_then(|rest| rest.split_once(" = "))
            && matches!(declared.split_once(' '), Some(("SamplerState" | "SamplerComparisonState", _)))
            && let Some(slot) = slots.next()
        {
            bound += &format!("{declared} : register(s{}, space{});", slot.binding, slot.group);
        } else {
            bound += line;
        }
        bound.push('\n');
    }
    bound
}
