//! Runs a reduction from its HLSL, as a host would: glslang compiles it, and `reflect` says what to bind.

use std::process::Command;

use serde_json::Value as Json;
use typeshade_compiler::Target;
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::support::{Sandbox, check, skip};

const ENERGY: &str = "export function energy(samples: array<f32>): f32 {
  let sum = 0.;
  for (let i = 0; i < samples.length; i++) sum += samples[i] * samples[i];
  return sum;
}";

/// The first pass leaves one total for each block of 256 samples.
const BLOCKS: usize = 32;

#[test]
fn a_reduction_gives_its_sum() {
    let pass = match Pass::compile() {
        Ok(pass) => pass,
        Err(reason) => return skip("glslang and Vulkan", &reason),
    };
    assert_eq!(pass.totals(&[1.0, 2.0, 3.0], [1, 1, 1])[0], 14.0);
    // In a grid of rows, a workgroup needs the grid's width to find its blocks.
    let samples: Vec<f32> = (0..BLOCKS * 256).map(|index| (index / 256) as f32).collect();
    let expected: Vec<f32> = (0..BLOCKS).map(|block| (block * block * 256) as f32).collect();
    assert_eq!(pass.totals(&samples, [2, 2, 1]), expected);
}

struct Pass {
    device: wgpu::Device,
    queue: wgpu::Queue,
    module: wgpu::ShaderModule,
    reflection: Json,
}

/// A buffer, with the kind of its binding.
type Bound = (wgpu::BufferBindingType, wgpu::Buffer);

impl Pass {
    fn compile() -> Result<Self, String> {
        let checked = check(ENERGY);
        let reflection: Json = serde_json::from_str(&checked.build(Target::Reflect)).unwrap();
        let sandbox = Sandbox::new(&[("energy.hlsl", &checked.build(Target::Hlsl))]);
        let entry = reflection["entries"][0]["hlslName"].as_str().unwrap();
        let compiled = Command::new("glslangValidator")
            .args(["-D", "-V", "-S", "comp", "-e", entry, "energy.hlsl", "-o", "energy.spv"])
            .current_dir(sandbox.path(""))
            .output()
            .map_err(|error| format!("glslangValidator: {error}"))?;
        assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stdout));
        let spirv = std::fs::read(sandbox.path("energy.spv")).unwrap();

        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.backends = wgpu::Backends::VULKAN;
        let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default()));
        let descriptor =
            wgpu::DeviceDescriptor { required_features: wgpu::Features::PASSTHROUGH_SHADERS, ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.map_err(|error| error.to_string())?.request_device(&descriptor)).unwrap();
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            entry_points: vec![wgpu::PassthroughShaderEntryPoint { name: entry.into(), workgroup_size: (0, 0, 0) }]
                .into(),
            spirv: Some(spirv.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect()),
            ..Default::default()
        };
        // SAFETY: glslang made the module, and `totals` binds all that it declares.
        #[expect(unsafe_code, reason = "the driver must get glslang's code, and not naga's reading of it")]
        let module = unsafe { device.create_shader_module_passthrough(descriptor) };
        Ok(Self { device, queue, module, reflection })
    }

    fn totals(&self, samples: &[f32], workgroups: [u32; 3]) -> Vec<f32> {
        assert_eq!(self.reflection["hlslWorkgroupCount"], serde_json::json!({ "space": 0, "register": 0 }));
        let resources = self.reflection["bindGroups"][0]["entries"].as_array().unwrap();
        let own: Vec<Bound> = resources.iter().map(|resource| self.buffer_for(resource, samples)).collect();
        let count = self.buffer(wgpu::BufferBindingType::Uniform, &[&workgroups[..], &[0]].concat());
        let groups = [self.group(&[count]), self.group(&own)];
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups.each_ref().map(|(layout, _)| Some(layout)),
            ..Default::default()
        });
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: Some(&layout),
            module: &self.module,
            entry_point: self.reflection["entries"][0]["hlslName"].as_str(),
            compilation_options: Default::default(),
            cache: None,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        (0..).zip(&groups).for_each(|(index, (_, group))| pass.set_bind_group(index, group, &[]));
        pass.dispatch_workgroups(workgroups[0], workgroups[1], workgroups[2]);
        drop(pass);

        let (_, totals) = &own[resources.iter().position(|resource| resource["name"] == "totals").unwrap()];
        let (size, usage) = (totals.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let copy =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        encoder.copy_buffer_to_buffer(totals, 0, &copy, 0, size);
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let bytes = copy.get_mapped_range(..).unwrap().to_vec();
        bytes.as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect()
    }

    fn buffer_for(&self, resource: &Json, samples: &[f32]) -> Bound {
        let uniforms = self.reflection["uniforms"].as_array().unwrap();
        if let Some(uniform) = uniforms.iter().find(|uniform| uniform["name"] == resource["name"]) {
            let mut words = vec![0; uniform["size"].as_u64().unwrap() as usize / 4];
            for field in uniform["fields"].as_array().unwrap().iter().filter(|field| field["name"] == "count") {
                words[field["offset"].as_u64().unwrap() as usize / 4] = samples.len() as u32;
            }
            return self.buffer(wgpu::BufferBindingType::Uniform, &words);
        }
        let read_only = resource["name"] == "samples";
        let words = if read_only { samples.iter().map(|sample| sample.to_bits()).collect() } else { vec![0; BLOCKS] };
        self.buffer(wgpu::BufferBindingType::Storage { read_only }, &words)
    }

    fn buffer(&self, kind: wgpu::BufferBindingType, words: &[u32]) -> Bound {
        let contents: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        (kind, self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents: &contents, usage }))
    }

    /// The buffers, at bindings from 0.
    fn group(&self, buffers: &[Bound]) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
        let described = (0..).zip(buffers).map(|(binding, &(ty, _))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
            count: None,
        });
        let entries: Vec<_> = described.collect();
        let layout =
            self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let entries: Vec<_> = (0..)
            .zip(buffers)
            .map(|(binding, (_, buffer))| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        });
        (layout, group)
    }
}
