// A loaded manifest, and the pipelines that are made of its entries.

import { Order } from '../arguments.js';
import type { Program as Entry } from '../call.js';
import { shaderConstants } from '../driver.js';
import type { Owner } from '../owner.js';
import type { FixedState, Stroke, VertexBuffer } from '../scene.js';
import { checkFormat } from '../shaders.js';
import type { Manifest, Shader } from '../shaders.js';
import { checking } from '../values.js';

/** The words are WebGPU's. */
export interface RenderState {
  /** The names of the entries. Each may be left out if the program has only one of its stage. */
  vertex?: string;
  fragment?: string;
  /** For each location, a format or a `GPUColorTargetState`. With none, the pipeline writes only depth. */
  targets?: readonly (string | object | null)[];
  depth?: { format: string; compare?: string; write?: boolean };
  primitive?: { topology?: FixedState['topology']; cullMode?: FixedState['cull']; frontFace?: 'ccw' | 'cw' };
  multisample?: { count?: number; mask?: number; alphaToCoverageEnabled?: boolean };
  constants?: Record<string, number | boolean>;
}

export class ComputePipeline {
  /** @internal */
  constructor(
    /** @internal */ readonly entry: Entry,
    /** @internal */ readonly constants: unknown,
  ) {}
}

export class RenderPipeline {
  /** @internal */
  constructor(
    /** @internal */ readonly entries: Entry[],
    /** @internal */ readonly state: FixedState,
    /** @internal */ readonly constants: unknown,
  ) {}

  /**
   * The attributes of a vertex lie in one buffer, tightly packed in the order written.
   * @internal
   */
  layOut(data: VertexBuffer['data']): VertexBuffer[] {
    let stride = 0;
    const attributes = (this.entries[0].io?.inputs ?? []).map((input) => {
      const offset = stride;
      stride += 4 * ((input.layout.element as { length?: number }).length ?? 1);
      return { ...input, offset };
    });
    return attributes.length > 0 ? [{ data, stride, isPerInstance: false, attributes }] : [];
  }
}

export class Program {
  readonly #owner: Owner;
  readonly #manifest: Manifest;

  /** @internal */
  constructor(owner: Owner, manifest: Manifest) {
    if (manifest?.schema !== 1) throw new TypeError(`load() reads manifests of schema 1, not ${manifest?.schema}`);
    manifest.entries.forEach((entry) => checkFormat(entry.program as Entry));
    [this.#owner, this.#manifest] = [owner, manifest];
  }

  async compute(name?: string, options?: Pick<RenderState, 'constants'>): Promise<ComputePipeline> {
    const pipeline = new ComputePipeline(this.#entry('compute', name), options?.constants);
    const order = new Order(pipeline.entry);
    checking('compute', () => order.takeOptions(options));
    await this.#owner.enqueue(async () => {
      const tier = await this.#owner.webGpu('compute()');
      await tier.backend.pipelines.compute(tier.planOf(order.call)!.passes[0], shaderConstants(order.call));
    });
    return pipeline;
  }

  async render(given: RenderState = {}): Promise<RenderPipeline> {
    const { targets = [], depth, primitive = {}, multisample, constants } = given;
    const entries = [this.#entry('vertex', given.vertex)];
    if (targets.length > 0 || given.fragment) entries.push(this.#entry('fragment', given.fragment));
    const own = {
      targets: targets.map((target) => (typeof target === 'string' ? { format: target } : target)),
      depthStencil: depth && {
        format: depth.format,
        depthCompare: depth.compare ?? 'less',
        depthWriteEnabled: depth.write ?? true,
      },
      primitive,
      multisample,
    };
    const state = { topology: primitive.topology ?? 'triangle-list', cull: primitive.cullMode ?? 'none', own };
    const pipeline = new RenderPipeline(entries, state, constants);
    const [vertex, fragment] = entries.map((entry) => {
      const order = new Order(entry);
      checking('render', () => order.takeOptions({ constants }));
      return order.call;
    });
    const buffers = pipeline.layOut({ kind: 'own', resource: {} });
    const stroke: Stroke = { vertex, fragment, buffers, count: 0, instances: 0, state };
    await this.#owner.enqueue(async () => (await this.#owner.webGpu('render()')).renderer.pipeline(stroke, false));
    return pipeline;
  }

  #entry(stage: Shader['stage'], name: string | undefined): Entry {
    const ofStage = this.#manifest.entries.filter((entry) => entry.stage === stage);
    const found = ofStage.filter((entry) => name === undefined || entry.name === name);
    if (found.length === 1) return found[0].program as Entry;
    const known = ofStage.map((entry) => `\`${entry.name}\``).join(', ') || 'none';
    throw new TypeError(
      `${name ? `there is no ${stage} entry \`${name}\`` : `name a ${stage} entry`}; it has ${known}`,
    );
  }
}
