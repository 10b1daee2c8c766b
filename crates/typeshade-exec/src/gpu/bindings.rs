//! The bind groups of one call. A time loop binds the same buffers in each step, and only its values change. So those
//! go side by side into one buffer, and a dispatch picks its own by an offset.

use rustc_hash::FxHashMap;
use typeshade_ir::plan::{BindingKind, Pass};

use super::Gpu;
use super::pipeline::Pipeline;
use super::texture::DeviceTexture;

/// It holds the values of 1,024 dispatches on most devices.
const ARENA_BYTES: u64 = 1 << 18;

/// A resource of a plan, on the device.
#[derive(Clone)]
pub enum Made {
    /// With the number of bytes that its value takes.
    Buffer(wgpu::Buffer, u64),
    /// A uniform in an arena.
    Part {
        arena: wgpu::Buffer,
        offset: u32,
        size: u64,
    },
    Texture(DeviceTexture),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Bound {
    /// With the size that is bound, unless that is all of it.
    Buffer(wgpu::Buffer, Option<wgpu::BufferSize>),
    View(wgpu::TextureView),
}

/// A bind group, with its dynamic offsets.
pub type Group = (wgpu::BindGroup, Vec<u32>);

#[derive(Default)]
pub struct Bindings {
    groups: FxHashMap<(wgpu::BindGroupLayout, Vec<Bound>), wgpu::BindGroup>,
    /// The open arena, with all its bytes so far.
    arena: Option<(wgpu::Buffer, Vec<u8>)>,
}

impl Bindings {
    /// `contents` are the first of its `size` bytes.
    pub fn add_uniform(&mut self, gpu: &Gpu, contents: &[u8], size: u64) -> Made {
        if self.arena.as_ref().is_some_and(|(arena, bytes)| bytes.len() as u64 + size > arena.size()) {
            self.flush(gpu);
            *self = Self::default();
        }
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let (arena, bytes) = self.arena.get_or_insert_with(|| (gpu.plain_buffer(ARENA_BYTES, usage), Vec::new()));
        let (offset, alignment) = (bytes.len(), gpu.device.limits().min_uniform_buffer_offset_alignment as usize);
        bytes.extend(contents);
        bytes.resize((offset + size as usize).next_multiple_of(alignment), 0);
        Made::Part { arena: arena.clone(), offset: offset as u32, size }
    }

    /// Sends the uniforms, for the dispatches that are submitted next.
    pub fn flush(&self, gpu: &Gpu) {
        if let Some((arena, bytes)) = &self.arena {
            gpu.queue.write_buffer(arena, 0, bytes);
        }
    }

    /// `made` has one for each binding of the pass.
    pub fn groups(&mut self, gpu: &Gpu, pass: &Pass, pipeline: &Pipeline, made: &[Made]) -> Vec<Group> {
        let group_of = |(number, layout): (u32, &wgpu::BindGroupLayout)| {
            let mut members: Vec<_> = pass.bindings.iter().zip(made).filter(|(it, _)| it.group == number).collect();
            members.sort_by_key(|(binding, _)| binding.binding);
            let dynamic =
                members.iter().filter(|(binding, _)| pass.is_repeated && binding.kind == BindingKind::Uniform);
            let offsets =
                dynamic.map(|(_, made)| if let Made::Part { offset, .. } = made { *offset } else { 0 }).collect();
            let bound = members.iter().map(|(_, made)| match made {
                Made::Buffer(buffer, _) => Bound::Buffer(buffer.clone(), None),
                Made::Part { arena, size, .. } => Bound::Buffer(arena.clone(), wgpu::BufferSize::new(*size)),
                Made::Texture(texture) => Bound::View(texture.view.clone()),
            });
            let group = self.groups.entry((layout.clone(), bound.collect())).or_insert_with_key(|(layout, bound)| {
                let entries = members.iter().zip(bound).map(|((binding, _), bound)| {
                    let resource = match bound {
                        &Bound::Buffer(ref buffer, size) => {
                            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
                        }
                        Bound::View(view) => wgpu::BindingResource::TextureView(view),
                    };
                    wgpu::BindGroupEntry { binding: binding.binding, resource }
                });
                let entries: Vec<_> = entries.collect();
                gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
            });
            (group.clone(), offsets)
        };
        (0..).zip(&pipeline.layouts).map(group_of).collect()
    }
}
