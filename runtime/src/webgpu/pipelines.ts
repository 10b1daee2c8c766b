// Pipelines, cached by their passes, their constants and their fixed state.

import type { Constants } from '../call.js';
import type { Binding, Pass } from '../plan.js';
import { UniformPart } from './arena.js';
import type { Handle } from './backend.js';
import { STAGE } from './flags.js';
import { layoutEntries } from './layouts.js';

/** What a pipeline binds. A render pipeline has one for its two passes. */
export type Bound = Pick<Pass, 'bindings' | 'isRepeated'>;

interface Layouts {
  groups: GPUBindGroupLayout[];
  layout: GPUPipelineLayout;
  pipelines: Map<string, Promise<unknown>>;
  last?: { bound: unknown[]; groups: GPUBindGroup[] };
}

export class Pipelines {
  readonly #layouts = new WeakMap<Bound, Layouts>();
  readonly #modules = new WeakMap<object, GPUShaderModule>();

  constructor(readonly device: GPUDevice) {}

  compute(pass: Pass, constants: Constants): Promise<GPUComputePipeline> {
    const create = (layout: GPUPipelineLayout): Promise<GPUComputePipeline> =>
      this.device.createComputePipelineAsync({ label: pass.entry, layout, compute: this.stage(pass, constants) });
    return this.cached(pass, () => STAGE.COMPUTE, keyOf(constants), [pass], create);
  }

  stage(pass: Pick<Pass, 'entry' | 'wgsl'>, given: Constants): GPUProgrammableStage {
    if (!this.#modules.has(pass))
      this.#modules.set(pass, this.device.createShaderModule({ label: pass.entry, code: pass.wgsl }));
    const constants = Object.fromEntries(Object.entries(given).map(([name, value]) => [name, Number(value)]));
    return { module: this.#modules.get(pass)!, entryPoint: pass.entry, constants };
  }

  /** The pipeline of `bound` that has this key. `create` makes it from `passes`, the first time. */
  cached<P>(
    bound: Bound,
    visibilityOf: (binding: Binding) => number,
    key: string,
    passes: Pick<Pass, 'entry' | 'wgsl'>[],
    create: (layout: GPUPipelineLayout) => Promise<P>,
  ): Promise<P> {
    const { layout, pipelines } = this.#layouts.get(bound) ?? this.#layOut(bound, visibilityOf);
    const explain = async (cause: Error): Promise<never> => {
      const reports = await Promise.all(passes.map((pass) => this.stage(pass, {}).module.getCompilationInfo()));
      const error = reports.flatMap((report) => report.messages).find((it) => it.type === 'error');
      throw new Error(`WebGPU refused the pipeline of ${passes.at(-1)?.entry}: ${(error ?? cause).message}`, { cause });
    };
    if (!pipelines.has(key)) pipelines.set(key, create(layout).catch(explain));
    return pipelines.get(key) as Promise<P>;
  }

  /** Binds one resource for each binding of a pass that has a pipeline. */
  bind(encoder: GPUComputePassEncoder | GPURenderPassEncoder, pass: Bound, resources: (GPUBuffer | Handle)[]): void {
    const compiled = this.#layouts.get(pass)!;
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

  #group(pass: Bound, layout: GPUBindGroupLayout, group: number, resources: (GPUBuffer | Handle)[]): GPUBindGroup {
    const entries = pass.bindings.flatMap(({ kind, binding, group: its }, at) => {
      const given = resources[at];
      if (its !== group) return [];
      if (given instanceof UniformPart) return [{ binding, resource: { buffer: given.buffer, size: given.size } }];
      return [{ binding, resource: kind === 'uniform' || kind === 'storage' ? { buffer: given as GPUBuffer } : given }];
    });
    return this.device.createBindGroup({ layout, entries: entries as GPUBindGroupEntry[] });
  }

  #layOut(bound: Bound, visibilityOf: (binding: Binding) => number): Layouts {
    const groups = layoutEntries(bound.bindings, visibilityOf, bound.isRepeated).map((entries) =>
      this.device.createBindGroupLayout({ entries }),
    );
    const layout = this.device.createPipelineLayout({ bindGroupLayouts: groups });
    const layouts = { groups, layout, pipelines: new Map() };
    this.#layouts.set(bound, layouts);
    return layouts;
  }
}

export function keyOf(constants: Constants): string {
  return Object.values(constants)
    .map((value) => (Object.is(value, -0) ? '-0' : Number(value)))
    .join();
}
