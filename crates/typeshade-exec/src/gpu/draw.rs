//! Draws one frame with a render pipeline.

use std::borrow::Cow;
use std::collections::BTreeMap;

use typeshade_codegen::naga_targets::for_wgpu;
use typeshade_ir::plan::{Binding, BindingKind, ParameterKind, Plan, PlanKind, Resource, Step};
use typeshade_ir::value::{Texture, Value, Vector};
use typeshade_ir::{Literal, TexelFormat};
use wgpu::{BufferUsages, ShaderStages, TextureUsages};

use super::pipeline::binding_type;
use super::texture::wgpu_format;
use super::{Gpu, STORAGE, bytes};
use crate::error::{ErrorKind, RunError};
use crate::interpret::sampling;
use crate::run::{Frame, Topology};

const TARGET: TexelFormat = TexelFormat::Rgba8Unorm;

/// One triangle that covers the frame, and faces the viewer.
const COVER: &str = "@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}";

enum Bound {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// By group and binding. Two stages share what both reach.
type Slots = BTreeMap<(u32, u32), (wgpu::BindGroupLayoutEntry, Bound)>;

struct Stage<'p> {
    module: wgpu::ShaderModule,
    entry: &'p str,
    constants: Vec<(&'p str, f64)>,
}

impl Stage<'_> {
    fn options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

fn unsupported(message: String) -> RunError {
    RunError::new(ErrorKind::Unsupported, message)
}

impl Gpu {
    /// `plans` are those of the frame's entries. Gives the bytes of a [`crate::run::Picture`].
    pub fn draw(&self, frame: &Frame, plans: &[Plan]) -> Result<Vec<u8>, RunError> {
        let (vertices, topology) = frame.geometry()?;
        self.catching_errors(|| {
            let mut slots = Slots::new();
            let stages = plans.iter().map(|plan| self.stage(frame, plan, &mut slots));
            let mut stages = stages.collect::<Result<Vec<_>, _>>()?;
            if frame.scene.vertex.is_none() {
                stages.insert(0, Stage { module: self.module(COVER)?, entry: "cover", constants: Vec::new() });
            }
            let (layouts, groups) = self.groups(&slots);
            let pipeline = self.render_pipeline(&stages[0], &stages[1], &layouts, topology);
            let target = self.render_target(frame.size, TARGET);
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
            let colour =
                wgpu::RenderPassColorAttachment { view: &target.view, depth_slice: None, resolve_target: None, ops };
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(colour)],
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            (0..).zip(&groups).for_each(|(number, group)| pass.set_bind_group(number, group, &[]));
            pass.draw(0..vertices, 0..1);
            drop(pass);
            self.queue.submit([encoder.finish()]);
            self.read_texels(&target)
        })
    }

    fn module(&self, wgsl: &str) -> Result<wgpu::ShaderModule, RunError> {
        let module = for_wgpu(wgsl).map_err(|error| RunError::new(ErrorKind::Failed, error.details))?;
        let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
        Ok(self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }))
    }

    fn stage<'p>(&self, frame: &Frame, plan: &'p Plan, slots: &mut Slots) -> Result<Stage<'p>, RunError> {
        let gpu = plan.gpu.as_ref().ok_or_else(|| unsupported(plan.reason.clone().unwrap_or_default()))?;
        let (pass, module) = (&gpu.passes[0], &frame.analysis.module);
        let [Step::Dispatch { resources, .. }] = &gpu.steps[..] else { unreachable!("an entry is one pass") };
        self.check_limits(pass, &[])?;
        let visibility = if plan.kind == PlanKind::Vertex { ShaderStages::VERTEX } else { ShaderStages::FRAGMENT };
        for (binding, &resource) in pass.bindings.iter().zip(resources) {
            let slot = (binding.group, binding.binding);
            let earlier = slots.get(&slot).map_or(ShaderStages::NONE, |(entry, _)| entry.visibility);
            let (ty, bound) = self
                .bound(frame, plan, binding, &gpu.resources[resource])
                .ok_or_else(|| unsupported(format!("`{}` is of a kind that only a host can bind", binding.name)))?;
            let (binding, visibility) = (binding.binding, earlier | visibility);
            slots.insert(slot, (wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }, bound?));
        }
        let constants = plan.overrides.iter().filter_map(|known| {
            let given = frame.constants.iter().find(|(id, _)| module[*id].name == known.name);
            Some((known.id.as_deref()?, given.map_or(known.default, |(_, value)| value.as_f64())))
        });
        Ok(Stage { module: self.module(&pass.wgsl)?, entry: &pass.entry, constants: constants.collect() })
    }

    fn bound(
        &self,
        frame: &Frame,
        plan: &Plan,
        binding: &Binding,
        resource: &Resource,
    ) -> Option<(wgpu::BindingType, Result<Bound, RunError>)> {
        let &Resource::Argument { parameter } = resource else {
            let one = Texture { width: 1, height: 1, texels: vec![Vector::new([Literal::F32(1.0); 4])] };
            return Some((binding_type(&binding.kind, false)?, Ok(Bound::View(self.upload_texture(&one, None).view))));
        };
        let parameter = &plan.parameters[parameter];
        let (_, value) = frame.bindings.iter().find(|(id, _)| frame.analysis.module[**id].name == parameter.name)?;
        let bound = match (&parameter.kind, &binding.kind, value) {
            (ParameterKind::Sampler { comparison: false }, ..) => {
                let ty = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
                return Some((ty, Ok(Bound::Sampler(self.sampler(value)))));
            }
            (ParameterKind::Binding { layout, size, .. }, kind, _) => {
                let mut contents = Vec::new();
                bytes::write(&mut contents, 0, value, layout);
                let usage = if *kind == BindingKind::Uniform { BufferUsages::UNIFORM } else { STORAGE };
                let size = size + super::driver::tail_bytes(value, layout);
                self.buffer(&parameter.name, size.max(contents.len() as u64), &contents, usage).map(Bound::Buffer)
            }
            // Not every device filters 32-bit floats.
            (_, BindingKind::Texture { sample_type, .. }, Value::Texture(texture)) if sample_type == "float" => {
                Ok(Bound::View(self.upload_as(texture, TexelFormat::Rgba16Float, TextureUsages::TEXTURE_BINDING).view))
            }
            (ParameterKind::Texture { format, .. }, _, Value::Texture(texture)) => {
                Ok(Bound::View(self.upload_texture(texture, *format).view))
            }
            _ => return None,
        };
        Some((binding_type(&binding.kind, false)?, bound))
    }

    fn sampler(&self, value: &Value) -> wgpu::Sampler {
        let (filter, address) = sampling::settings(value);
        let filter = if filter == "linear" { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
        let address = match address {
            "repeat" => wgpu::AddressMode::Repeat,
            "mirror" => wgpu::AddressMode::MirrorRepeat,
            _ => wgpu::AddressMode::ClampToEdge,
        };
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: address,
            address_mode_v: address,
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        })
    }

    fn groups(&self, slots: &Slots) -> (Vec<wgpu::BindGroupLayout>, Vec<wgpu::BindGroup>) {
        let group = |number: u32| {
            let members = || slots.range((number, 0)..=(number, u32::MAX)).map(|(_, member)| member);
            let entries = &Vec::from_iter(members().map(|(entry, _)| *entry));
            let layout =
                self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
            let entries = &Vec::from_iter(members().map(|(entry, bound)| wgpu::BindGroupEntry {
                binding: entry.binding,
                resource: match bound {
                    Bound::Buffer(buffer) => buffer.as_entire_binding(),
                    Bound::View(view) => wgpu::BindingResource::TextureView(view),
                    Bound::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                },
            }));
            let group =
                self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries });
            (layout, group)
        };
        (0..slots.keys().last().map_or(0, |(last, _)| last + 1)).map(group).unzip()
    }

    fn render_pipeline(
        &self,
        vertex: &Stage<'_>,
        fragment: &Stage<'_>,
        layouts: &[wgpu::BindGroupLayout],
        topology: Topology,
    ) -> wgpu::RenderPipeline {
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        let topology = match topology {
            Topology::TriangleList => wgpu::PrimitiveTopology::TriangleList,
            Topology::TriangleStrip => wgpu::PrimitiveTopology::TriangleStrip,
        };
        // The frame stays as opaque as it was cleared.
        let target =
            wgpu::ColorTargetState { format: wgpu_format(TARGET), blend: None, write_mask: wgpu::ColorWrites::COLOR };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: &vertex.module,
                entry_point: Some(vertex.entry),
                compilation_options: vertex.options(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: &fragment.module,
                entry_point: Some(fragment.entry),
                compilation_options: fragment.options(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
