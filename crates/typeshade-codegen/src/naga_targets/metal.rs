//! The Metal Shading Language.

use naga::back::msl;

use super::{INSIDE_BOUNDS, Translation, Validated, failure, with_defaults};
use crate::{InternalError, Shader};

/// Buffers, textures and samplers are each numbered in the order of their slots. The sizes of the unsized arrays are
/// in the buffer after the last.
pub fn msl(shader: &Shader) -> Result<Translation, InternalError> {
    let Validated { module, info } = with_defaults(shader)?;
    let per_entry_point_map = (module.entry_points.iter().enumerate())
        .map(|(at, entry)| (entry.name.clone(), metal_resources(&module, info.get_entry_point(at))))
        .collect();
    let options = msl::Options {
        lang_version: (2, 4),
        per_entry_point_map,
        bounds_check_policies: INSIDE_BOUNDS,
        ..msl::Options::default()
    };
    let (code, written) =
        msl::write_string(&module, &info, &options, &msl::PipelineOptions::default()).map_err(failure)?;
    Translation::new(&module, &code, written.entry_point_names, None)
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
