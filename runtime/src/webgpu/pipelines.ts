// Pipelines, cached by their pass and their constants.

import type { Constants } from '../call.js';
import type { Binding, Pass } from '../plan.js';
import { UniformPart } from './arena.js';
import type { Handle } from './backend.js';
import { STAGE } from './flags.js';

/** One triangle that covers the frame, and faces the viewer. */
const FULL_SCREEN = `@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}`;

const ACCESS = { read: 'read-only', write: 'write-only', read_write: 'read-write' } as const;

interface Compiled {
  module: GPUShaderModule;
  groups: GPUBindGroupLayout[];
  layout: GPUPipelineLayout;
  pipelines: Map<string, Promise<unknown>>;
  last?: { bound: unknown[]; groups: GPUBindGroup[] };
}

export class Pipelines {
  readonly #passes = new WeakMap<Pass, Compiled>();

  constructor(readonly device: GPUDevice) {}

  compute(pass: Pass, constants: Constants): Promise<GPUComputePipeline> {
    return this.#cached(pass, STAGE.COMPUTE, constants, (layout, compute) =>
      this.device.createComputePipelineAsync({ label: pass.entry, layout, compute }),
    );
  }

  render(pass: Pass, constants: Constants, format: GPUTextureFormat): Promise<GPURenderPipeline> {
    return this.#cached(pass, STAGE.FRAGMENT, constants, (layout, stage) => {
      const vertex = { module: this.device.createShaderModule({ code: FULL_SCREEN }) };
      return this.device.createRenderPipelineAsync({
        label: pass.entry,
        layout,
        vertex,
        fragment: { ...stage, targets: [{ format }] },
      });
    });
  }

  /** Binds one resource for each binding of a pass that has a pipeline. */
  bind(encoder: GPUComputePassEncoder | GPURenderPassEncoder, pass: Pass, resources: (GPUBuffer | Handle)[]): void {
    const compiled = this.#passes.get(pass)!;
    const bound = resources.map((it) => (it instanceof UniformPart ? it.buffer : it));
    // The steps of a time loop bind the same objects again and again.
    if (!compiled.last?.bound.every((it, at) => it === bound[at])) {
      compiled.last = {
        bound,
        groups: compiled.groups.map((layout, group) => this.#group(pass, layout, group, resources)),
      };
    }
    const offsets = resources.flatMap((it) => (it instanceof UniformPart ? [it.offset] : []));
    compiled.last.groups.forEach((group, number) => encoder.setBindGroup(number, group, offsets));
    if (!pass.isRepeated) compiled.last = undefined;
  }

  #group(pass: Pass, layout: GPUBindGroupLayout, group: number, resources: (GPUBuffer | Handle)[]): GPUBindGroup {
    const entries = pass.bindings.flatMap(({ kind, binding, group: its }, at) => {
      const given = resources[at];
      if (its !== group) return [];
      if (given instanceof UniformPart) return [{ binding, resource: { buffer: given.buffer, size: given.size } }];
      return [{ binding, resource: kind === 'uniform' || kind === 'storage' ? { buffer: given as GPUBuffer } : given }];
    });
    return this.device.createBindGroup({ layout, entries: entries as GPUBindGroupEntry[] });
  }

  #cached<P>(
    pass: Pass,
    visibility: number,
    given: Constants,
    create: (layout: GPUPipelineLayout, stage: GPUProgrammableStage) => Promise<P>,
  ): Promise<P> {
    const { module, layout, pipelines } = this.#passes.get(pass) ?? this.#compile(pass, visibility);
    const constants = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, Number(value)]));
    const key = Object.values(constants)
      .map((value) => (Object.is(value, -0) ? '-0' : value))
      .join();
    if (!pipelines.has(key)) {
      const explain = async (cause: Error): Promise<never> => {
        const errors = (await module.getCompilationInfo()).messages.filter((it) => it.type === 'error');
        throw new Error(`WebGPU refused the pipeline of ${pass.entry}: ${errors[0]?.message ?? cause.message}`, {
          cause,
        });
      };
      pipelines.set(key, create(layout, { module, entryPoint: pass.entry, constants }).catch(explain));
    }
    return pipelines.get(key) as Promise<P>;
  }

  #compile(pass: Pass, visibility: number): Compiled {
    const isFiltered = pass.bindings.some((it) => it.kind === 'sampler');
    const groups = Array.from({ length: Math.max(0, ...pass.bindings.map((it) => it.group + 1)) }, (_, group) => {
      const entries = pass.bindings
        .filter((it) => it.group === group)
        .map((it) => ({ binding: it.binding, visibility, ...layoutOf(it, isFiltered, pass.isRepeated) }));
      return this.device.createBindGroupLayout({ entries: entries as GPUBindGroupLayoutEntry[] });
    });
    const module = this.device.createShaderModule({ label: pass.entry, code: pass.wgsl });
    const compiled = {
      module,
      groups,
      layout: this.device.createPipelineLayout({ bindGroupLayouts: groups }),
      pipelines: new Map(),
    };
    this.#passes.set(pass, compiled);
    return compiled;
  }
}

function layoutOf(binding: Binding, isFiltered: boolean, hasDynamicOffset: boolean): object {
  switch (binding.kind) {
    case 'uniform':
      return { buffer: { type: 'uniform', hasDynamicOffset } };
    case 'storage':
      return { buffer: { type: binding.access === 'read' ? 'read-only-storage' : 'storage' } };
    case 'texture': {
      // A texture of 32-bit floats can be loaded, but not filtered.
      const sampleType = binding.sampleType === 'float' && !isFiltered ? 'unfilterable-float' : binding.sampleType;
      return { texture: { sampleType, viewDimension: binding.viewDimension, multisampled: binding.multisampled } };
    }
    case 'storageTexture':
      return {
        storageTexture: {
          format: binding.format,
          access: ACCESS[binding.access],
          viewDimension: binding.viewDimension,
        },
      };
    case 'sampler':
      return { sampler: { type: binding.comparison ? 'comparison' : 'filtering' } };
  }
}
