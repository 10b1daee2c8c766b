// Dispatches and render passes that are recorded, and then submitted together.

import { Order, WORDS, withKeys } from '../arguments.js';
import type { BufferArgument, OwnArgument } from '../call.js';
import { commonOwner, takeShared } from '../drawing.js';
import { runPlan } from '../driver.js';
import type { Owner } from '../owner.js';
import type { Workgroups } from '../runtime.js';
import type { Stroke } from '../scene.js';
import { firstFailure } from '../tier.js';
import type { Outcome } from '../tier.js';
import { Misfit, checking, scalarFromHost, under } from '../values.js';
import type { WebGpuTier } from '../webgpu/tier.js';
import { interfaceOf } from '../webgpu/types.js';
import type { GpuBuffer } from '../webgpu/types.js';
import type { ComputePipeline, RenderPipeline } from './program.js';
import { RenderTexture } from './texture.js';

/** A `RenderTexture`, or WebGPU's own texture, view or configured canvas context. */
type Target = object;

export interface PassTargets {
  /** Each is cleared to transparent black, unless it says otherwise. */
  color?: readonly (Target | { target: Target; clear?: readonly number[]; load?: boolean; resolve?: Target })[];
  /** It is cleared to 1, unless it says otherwise. */
  depth?: Target | { target: Target; clear?: number; load?: boolean };
}

export interface Geometry {
  /** Of the indices, or with none, of the vertices. */
  count: number;
  instances?: number;
  /** The attributes of each vertex in turn, tightly packed in the order written. */
  vertices?: ArrayBufferView | GpuBuffer;
  /** A `GPUBuffer` holds 32-bit indices. */
  indices?: Uint16Array | Uint32Array | GpuBuffer;
}

export interface RenderPass {
  draw(pipeline: RenderPipeline, bindings: object, geometry: Geometry): void;
}

export class Frame {
  readonly #owner: Owner;
  readonly #orders: Order[] = [];
  readonly #steps: ((tier: WebGpuTier) => Promise<Outcome>)[] = [];
  #isSubmitted = false;

  /** @internal */
  constructor(owner: Owner) {
    this.#owner = owner;
  }

  dispatch(pipeline: ComputePipeline, bindings: object, workgroups: Workgroups): void {
    const { entry, constants } = pipeline;
    const order = new Order(entry);
    this.#record([order], () => {
      takeShared([order], bindings, constants);
      order.takeWorkgroups(workgroups);
    });
    this.#steps.push((tier) => runPlan(tier.backend, order.call, tier.planOf(order.call)!));
  }

  pass({ color = [], depth }: PassTargets, record: (pass: RenderPass) => void): void {
    const strokes: Stroke[] = [];
    record({ draw: (...given) => void strokes.push(this.#stroke(...given)) });
    const [colours, depths] = [color.map(attachment), depth && attachment(depth)];
    const describe = (): GPURenderPassDescriptor => ({
      colorAttachments: colours.map(({ view, resolve, loadOp, clear }) => ({
        view: view(),
        resolveTarget: resolve?.(),
        loadOp,
        clearValue: clear as number[] | undefined,
        storeOp: 'store',
      })),
      depthStencilAttachment: depths && {
        view: depths.view(),
        depthLoadOp: depths.loadOp,
        depthClearValue: (depths.clear as number | undefined) ?? 1,
        depthStoreOp: 'store',
      },
    });
    this.#steps.push((tier) => tier.renderer.drawPass(strokes, false, describe));
  }

  /** Sends it all, after the calls so far. It resolves once WebGPU has accepted it. */
  async submit(): Promise<void> {
    this.#checkOpen();
    this.#isSubmitted = true;
    const done = this.#owner.perform(this.#orders, async () => {
      const tier = await this.#owner.webGpu('submit()');
      for (const order of this.#orders) {
        await order.start();
        const reason = await tier.refuse(order.call);
        if (reason) throw new Error(`${order.program.plan.name}: ${reason}`);
      }
      return tier.backend.session(async () => {
        const failures: Outcome['failure'][] = [];
        for (const step of this.#steps) failures.push((await step(tier)).failure);
        return { failure: firstFailure(failures) };
      });
    });
    this.#orders.forEach((order) => order.awaitIn(done));
    await done;
  }

  #checkOpen(): void {
    if (this.#isSubmitted) throw new TypeError('the frame was submitted; start another with frame()');
  }

  #record<T>(orders: Order[], take: () => T): T {
    this.#checkOpen();
    const taken = checking(orders.at(-1)!.program.plan.name, () => {
      const result = take();
      commonOwner(orders, this.#owner);
      return result;
    });
    for (const order of orders) {
      order.commit(true);
      order.copyInputs();
    }
    this.#orders.push(...orders);
    return taken;
  }

  #stroke(pipeline: RenderPipeline, bindings: object, geometry: Geometry): Stroke {
    const stages = pipeline.entries.map((entry) => new Order(entry));
    return this.#record(stages, () => {
      takeShared(stages, bindings, pipeline.constants);
      const given = under('geometry', () => withKeys(geometry, ['count', 'instances', 'vertices', 'indices']));
      const words = (name: string, data: unknown): BufferArgument | OwnArgument => {
        if (interfaceOf(data) === 'GPUBuffer') return { kind: 'own', resource: data as object };
        if (!ArrayBuffer.isView(data)) return under(name, () => refuse(data));
        const isShort = name === 'indices' && data instanceof Uint16Array;
        const bytes = data.buffer.slice(data.byteOffset, data.byteOffset + data.byteLength);
        return stages[0].takeArray(name, WORDS, isShort ? Uint32Array.from(data) : new Uint32Array(bytes));
      };
      const hasInputs = pipeline.entries[0].io?.inputs.length;
      return {
        vertex: stages[0].call,
        fragment: stages[1]?.call,
        buffers: hasInputs ? pipeline.layOut(words('vertices', given.vertices)) : [],
        indices: given.indices === undefined ? undefined : words('indices', given.indices),
        count: under('count', () => scalarFromHost('u32', given.count) as number),
        instances: under('instances', () => scalarFromHost('u32', given.instances ?? 1) as number),
        state: pipeline.state,
      };
    });
  }
}

function refuse(given: unknown): never {
  throw Misfit.expected('a typed array or a GPUBuffer', given);
}

interface Attachment {
  view: () => GPUTextureView;
  resolve?: () => GPUTextureView;
  loadOp: GPULoadOp;
  clear: unknown;
}

function attachment(given: object): Attachment {
  const { target, clear, load, resolve } = ('target' in given ? given : { target: given }) as Record<string, object>;
  return { view: viewOf(target), resolve: resolve && viewOf(resolve), loadOp: load ? 'load' : 'clear', clear };
}

function viewOf(target: object): () => GPUTextureView {
  const name = interfaceOf(target);
  if (name === 'GPUCanvasContext') return () => (target as GPUCanvasContext).getCurrentTexture().createView();
  if (name === 'GPUTexture') return () => (target as GPUTexture).createView();
  const view = target instanceof RenderTexture ? target.view : name === 'GPUTextureView' && (target as GPUTextureView);
  if (!view) throw new TypeError('pass() draws into a texture, its view or a canvas context');
  return () => view;
}
