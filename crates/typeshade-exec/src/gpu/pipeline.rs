//! A pass as a pipeline, if the device can run it.

use typeshade_codegen::naga_targets::for_wgpu;
use typeshade_ir::Access;
use typeshade_ir::plan::{BindingKind, Override, Pass, Size};

use super::{FEATURES, Gpu, texture, unavailable};
use crate::error::{ErrorKind, RunError};

/// The shader, whether it is repeated, and the bits of each constant.
pub type PipelineKey = (String, bool, Vec<u64>);

#[derive(Clone)]
pub struct Pipeline {
    pub compute: wgpu::ComputePipeline,
    /// One for each group, from 0.
    pub layouts: Vec<wgpu::BindGroupLayout>,
}

/// Past this many, the cache starts again.
const MOST_CACHED: usize = 256;

impl Gpu {
    /// `overrides` has the value of each.
    pub(super) fn pipeline(&self, pass: &Pass, overrides: &[(&Override, f64)]) -> Result<Pipeline, RunError> {
        let key = (pass.wgsl.clone(), pass.is_repeated, overrides.iter().map(|(_, value)| value.to_bits()).collect());
        let cache = || self.pipelines.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some(pipeline) = cache().get(&key) {
            return Ok(pipeline.clone());
        }
        self.check_limits(pass, overrides)?;
        let pipeline = self.catching_errors(|| self.compile(pass, overrides))?;
        let mut cache = cache();
        if cache.len() == MOST_CACHED {
            cache.clear();
        }
        cache.insert(key, pipeline.clone());
        Ok(pipeline)
    }

    pub(super) fn check_limits(&self, pass: &Pass, overrides: &[(&Override, f64)]) -> Result<(), RunError> {
        let has =
            |name: &str| FEATURES.iter().any(|(known, it)| *known == name && self.device.features().contains(*it));
        if let Some(feature) = pass.features.iter().find(|feature| !has(feature)) {
            return Err(unavailable(format!("this GPU lacks the feature `{feature}`")));
        }
        let number = |size: &Size| match size {
            Size::Fixed(size) => u64::from(*size),
            Size::Override(name) => {
                overrides.iter().find(|(it, _)| it.name == *name).map_or(0, |(_, value)| *value as u64)
            }
        };
        let [x, y, z] = pass.workgroup_size.each_ref().map(number);
        let memory = pass.workgroup_memory.iter().map(|it| it.bytes.saturating_mul(number(&it.times)).min(1 << 48));
        let count = |test: fn(&BindingKind) -> bool| pass.bindings.iter().filter(|it| test(&it.kind)).count() as u64;
        let groups = pass.bindings.iter().map(|binding| u64::from(binding.group) + 1).max().unwrap_or(0);
        let limits = self.device.limits();
        let demands = [
            (x, limits.max_compute_workgroup_size_x, "invocations along a workgroup's x"),
            (y, limits.max_compute_workgroup_size_y, "invocations along a workgroup's y"),
            (z, limits.max_compute_workgroup_size_z, "invocations along a workgroup's z"),
            (
                x.saturating_mul(y).saturating_mul(z),
                limits.max_compute_invocations_per_workgroup,
                "invocations in a workgroup",
            ),
            (
                memory.map(|it| it.next_multiple_of(16)).sum(),
                limits.max_compute_workgroup_storage_size,
                "bytes of workgroup memory",
            ),
            (
                count(|it| matches!(it, BindingKind::Storage { .. })),
                limits.max_storage_buffers_per_shader_stage,
                "storage buffers",
            ),
            (count(|it| *it == BindingKind::Uniform), limits.max_uniform_buffers_per_shader_stage, "uniforms"),
            (
                count(|it| matches!(it, BindingKind::Texture { .. })),
                limits.max_sampled_textures_per_shader_stage,
                "textures",
            ),
            (
                count(|it| matches!(it, BindingKind::StorageTexture { .. })),
                limits.max_storage_textures_per_shader_stage,
                "storage textures",
            ),
            (groups, limits.max_bind_groups, "bind groups"),
        ];
        match demands.into_iter().find(|(needed, most, _)| *needed > u64::from(*most)) {
            Some((needed, most, what)) => {
                Err(unavailable(format!("it needs {needed} {what}, and this GPU allows {most}")))
            }
            None => Ok(()),
        }
    }

    fn compile(&self, pass: &Pass, overrides: &[(&Override, f64)]) -> Result<Pipeline, RunError> {
        let mut layouts = Vec::new();
        for group in 0..pass.bindings.iter().map(|binding| binding.group + 1).max().unwrap_or(0) {
            let entries = pass.bindings.iter().filter(|binding| binding.group == group).map(|binding| {
                let ty = binding_type(&binding.kind, pass.is_repeated).ok_or_else(|| {
                    let message = format!("`{}` is of a kind that only a host can bind", binding.name);
                    RunError::new(ErrorKind::Unsupported, message)
                })?;
                let visibility = wgpu::ShaderStages::COMPUTE;
                Ok(wgpu::BindGroupLayoutEntry { binding: binding.binding, visibility, ty, count: None })
            });
            let entries: Vec<_> = entries.collect::<Result<_, RunError>>()?;
            layouts.push(
                self.device
                    .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries }),
            );
        }
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        let module = for_wgpu(&pass.wgsl).map_err(|error| RunError::new(ErrorKind::Failed, error.details))?;
        let (label, source) = (Some(pass.entry.as_str()), wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module)));
        let constants: Vec<_> = overrides.iter().filter_map(|(it, value)| Some((it.id.as_deref()?, *value))).collect();
        let compute = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &self.shader_module(pass, wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: label,
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                zero_initialize_workgroup_memory: !pass.fills_its_memory,
            },
            cache: None,
        });
        Ok(Pipeline { compute, layouts })
    }

    /// wgpu gives every loop a counter of its own that ends it, and a driver then unrolls none.
    #[expect(unsafe_code, reason = "only a trusted module can go without those counters")]
    fn shader_module(&self, pass: &Pass, descriptor: wgpu::ShaderModuleDescriptor) -> wgpu::ShaderModule {
        let checks = wgpu::ShaderRuntimeChecks {
            force_loop_bounding: !pass.has_counted_loops,
            ..wgpu::ShaderRuntimeChecks::checked()
        };
        // SAFETY: every access keeps its bounds check, and the counters go only where each loop has its own.
        unsafe { self.device.create_shader_module_trusted(descriptor, checks) }
    }
}

/// `None` for what no [`typeshade_ir::value::Value`] can stand for.
pub fn binding_type(kind: &BindingKind, is_repeated: bool) -> Option<wgpu::BindingType> {
    let has_dynamic_offset = is_repeated && *kind == BindingKind::Uniform;
    let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
    let flat = wgpu::TextureViewDimension::D2;
    Some(match kind {
        BindingKind::Uniform => buffer(wgpu::BufferBindingType::Uniform),
        BindingKind::Storage { access } => {
            buffer(wgpu::BufferBindingType::Storage { read_only: *access == Access::Read })
        }
        BindingKind::Texture { sample_type, view_dimension, multisampled: false } if view_dimension == "2d" => {
            let sample_type = match sample_type.as_str() {
                "float" => wgpu::TextureSampleType::Float { filterable: true },
                "unfilterable-float" => wgpu::TextureSampleType::Float { filterable: false },
                "sint" => wgpu::TextureSampleType::Sint,
                "uint" => wgpu::TextureSampleType::Uint,
                _ => return None,
            };
            wgpu::BindingType::Texture { sample_type, view_dimension: flat, multisampled: false }
        }
        BindingKind::StorageTexture { format, access, view_dimension } if view_dimension == "2d" => {
            let access = match access {
                Access::Read => wgpu::StorageTextureAccess::ReadOnly,
                Access::Write => wgpu::StorageTextureAccess::WriteOnly,
                Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
            };
            wgpu::BindingType::StorageTexture { access, format: texture::wgpu_format(*format), view_dimension: flat }
        }
        _ => return None,
    })
}
