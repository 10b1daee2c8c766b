//! What naga does with our WGSL: it checks it, and translates it to SPIR-V, MSL and HLSL.

use std::error::Error;

use naga::back::{hlsl, msl, pipeline_constants, spv};
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::naga_repairs::{query_storage_without_level, widen_bools};
use crate::{InternalError, Shader};

/// A shader that naga has accepted.
pub struct Validated {
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
}

/// The text as naga and wgpu can read it. They have subgroups, but refuse the directive that WebGPU requires.
fn naga_source(wgsl: &str) -> String {
    wgsl.replacen("enable subgroups;", "//able subgroups;", 1)
}

/// The module to hand to wgpu, which validates it.
pub fn for_wgpu(wgsl: &str) -> Result<naga::Module, InternalError> {
    let mut module = naga::front::wgsl::parse_str(&naga_source(wgsl)).map_err(failure)?;
    widen_bools(&mut module);
    Ok(module)
}

pub fn validate(shader: &Shader) -> Result<Validated, InternalError> {
    let source = naga_source(&shader.text);
    let refusal = |details: String, at: Option<naga::SourceLocation>| {
        let around = |offset| shader.mappings.iter().rfind(|mapping| mapping.generated.touches(offset));
        InternalError { details, origin: at.and_then(|at| around(at.offset)).map(|mapping| mapping.source) }
    };
    let module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| refusal(error.emit_to_string(&source), error.location(&source)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).map_err(|error| {
        let innermost = error.spans().last().map(|(span, _)| span.location(&source));
        refusal(error.emit_to_string(&source), innermost)
    })?;
    Ok(Validated { module, info })
}

/// The bytes of a `.spv` file. Here and in the other targets, overrides have their defaults.
pub fn spirv(shader: &Shader) -> Result<Vec<u8>, InternalError> {
    let Validated { mut module, info } = with_defaults(shader)?;
    widen_bools(&mut module);
    let flags = spv::Options::default().flags | spv::WriterFlags::DEBUG;
    let options = spv::Options { lang_version: (1, 3), flags, ..spv::Options::default() };
    let words = spv::write_vec(&module, &info, &options, None).map_err(failure)?;
    Ok(query_storage_without_level(&words).into_iter().flat_map(u32::to_le_bytes).collect())
}

/// Buffers, textures and samplers are each numbered in the order of their slots. The sizes of the unsized arrays are
/// in the buffer after the last.
pub fn msl(shader: &Shader) -> Result<String, InternalError> {
    let Validated { module, info } = with_defaults(shader)?;
    let per_entry_point_map = (module.entry_points.iter().enumerate())
        .map(|(at, entry)| (entry.name.clone(), metal_resources(&module, info.get_entry_point(at))))
        .collect();
    let options = msl::Options { lang_version: (2, 4), per_entry_point_map, ..msl::Options::default() };
    Ok(msl::write_string(&module, &info, &options, &msl::PipelineOptions::default()).map_err(failure)?.0)
}

fn metal_resources(module: &naga::Module, entry: &naga::valid::FunctionInfo) -> msl::EntryPointResources {
    let mut bound: Vec<_> = (module.global_variables.iter().filter(|(handle, _)| !entry[*handle].is_empty()))
        .filter_map(|(_, global)| Some((global.binding?, global)))
        .collect();
    bound.sort_by_key(|(binding, _)| *binding);
    let (mut buffers, mut textures, mut samplers) = (0..=u8::MAX, 0..=u8::MAX, 0..=u8::MAX);
    let mut resources = msl::EntryPointResources::default();
    for (binding, global) in bound {
        let mut target = msl::BindTarget::default();
        match module.types[global.ty].inner {
            naga::TypeInner::Image { .. } => target.texture = textures.next(),
            naga::TypeInner::Sampler { .. } => target.sampler = samplers.next().map(msl::BindSamplerTarget::Resource),
            _ => target.buffer = buffers.next(),
        }
        target.mutable = global.space.access().contains(naga::StorageAccess::STORE);
        resources.resources.insert(binding, target);
    }
    resources.sizes_buffer = buffers.next();
    resources
}

/// A slot's group is the register space, and its binding the register.
pub fn hlsl(shader: &Shader) -> Result<String, InternalError> {
    let Validated { module, info } = with_defaults(shader)?;
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V6_2, ..hlsl::Options::default() };
    let (mut text, pipeline) = (String::new(), hlsl::PipelineOptions::default());
    hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).map_err(failure)?;
    Ok(text)
}

fn with_defaults(shader: &Shader) -> Result<Validated, InternalError> {
    let Validated { module, info } = validate(shader)?;
    let (module, info) =
        pipeline_constants::process_overrides(&module, &info, None, &Default::default()).map_err(failure)?;
    Ok(Validated { module: module.into_owned(), info: info.into_owned() })
}

fn failure(error: impl Error) -> InternalError {
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    InternalError { details: causes.map(ToString::to_string).collect::<Vec<_>>().join(": "), origin: None }
}
