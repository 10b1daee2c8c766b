// Render passes on WebGPU.

import type { BufferArgument, Call, Canvas, Constants, OwnArgument } from '../call.js';
import { bufferOf } from '../copies.js';
import { PlanRun, shaderConstants } from '../driver.js';
import type { Binding, Dispatch, GpuPlan, Pass } from '../plan.js';
import { BLENDS, callsOf, otherContext } from '../scene.js';
import type { FixedState, Scene, Stroke, VertexBuffer } from '../scene.js';
import { vertexFormat } from '../shaders.js';
import { firstFailure } from '../tier.js';
import type { Outcome } from '../tier.js';
import type { Handle, WebGpuBackend } from './backend.js';
import { STAGE, TEXTURE } from './flags.js';
import { keyOf } from './pipelines.js';
import type { Bound } from './pipelines.js';

/** One triangle that covers the frame, and faces the viewer. */
const COVER = {
  entry: 'cover',
  bindings: [] as Binding[],
  wgsl: `@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1u) * 4.0 - 1.0, f32(corner & 2u) * 2.0 - 1.0, 0.0, 1.0);
}`,
};
const DEPTH_FORMAT = 'depth24plus';

type StagePass = Pick<Pass, 'entry' | 'wgsl' | 'bindings'>;
type Run = PlanRun<GPUBuffer, Handle, Pass>;

const canvasDevices = new WeakMap<Canvas, GPUDevice>();
const sameSlot = (a: Binding, b: Binding): boolean => a.group === b.group && a.binding === b.binding;

export class Renderer {
  /** By the vertex pass, and then by the fragment pass. */
  readonly #pairs = new WeakMap<StagePass, WeakMap<StagePass, Bound>>();
  readonly #depths = new WeakMap<Canvas, GPUTexture>();

  constructor(
    readonly backend: WebGpuBackend,
    readonly planOf: (call: Call) => GpuPlan,
  ) {}

  async drawScene(scene: Scene): Promise<Outcome> {
    const { canvas, clear, strokes } = scene;
    const { device } = this.backend;
    const context = (canvas as OffscreenCanvas).getContext('webgpu');
    if (!context) throw otherContext(scene);
    if (canvas.width * canvas.height === 0) return { dispatches: 0, submissions: 0 };
    const format = navigator.gpu.getPreferredCanvasFormat();
    if (canvasDevices.get(canvas) !== device) context.configure({ device, format, alphaMode: 'opaque' });
    canvasDevices.set(canvas, device);
    const hasDepth = strokes.some((stroke) => stroke.state.depth);
    const depth = { depthLoadOp: 'clear', depthClearValue: 1, depthStoreOp: 'discard' } as const;
    return this.drawPass(strokes, hasDepth, () => ({
      colorAttachments: [
        {
          view: context.getCurrentTexture().createView(),
          loadOp: 'clear',
          clearValue: [...clear, 1],
          storeOp: 'store',
        },
      ],
      depthStencilAttachment: hasDepth ? { view: this.#depthOf(canvas).createView(), ...depth } : undefined,
    }));
  }

  /** A canvas gives its texture only for a moment, so `describe` is asked when the commands are sent. */
  async drawPass(strokes: Stroke[], hasDepth: boolean, describe: () => GPURenderPassDescriptor): Promise<Outcome> {
    const runs: Run[] = [];
    try {
      const draws: ((pass: GPURenderPassEncoder) => void)[] = [];
      for (const stroke of strokes) draws.push(await this.#prepare(stroke, hasDepth, runs));
      this.backend.record((encoder) => {
        const pass = encoder.beginRenderPass(describe());
        draws.forEach((draw) => draw(pass));
        pass.end();
      });
      const failure = firstFailure(runs.map((run) => run.readConsole(run.plan.passes[0])));
      return { dispatches: strokes.length, submissions: 0, failure };
    } finally {
      runs.forEach((run) => run.release());
    }
  }

  pipeline(stroke: Stroke, hasDepth: boolean): Promise<GPURenderPipeline> {
    const { pipelines, device } = this.backend;
    const [vertex, fragment] = this.#passesOf(stroke);
    const constants = [stroke.vertex, stroke.fragment].map((call): Constants => (call ? shaderConstants(call) : {}));
    const { targets, ...fixed } = describeState(stroke, hasDepth);
    const buffers = stroke.buffers.map(describeBuffer);
    const visibilityOf = (binding: Binding): number =>
      (vertex.bindings.some((it) => sameSlot(it, binding)) ? STAGE.VERTEX : 0) |
      (fragment?.bindings.some((it) => sameSlot(it, binding)) ? STAGE.FRAGMENT : 0);
    const key = JSON.stringify([constants.map(keyOf), targets, fixed, buffers]);
    return pipelines.cached(
      this.#boundOf(stroke),
      visibilityOf,
      key,
      fragment ? [vertex, fragment] : [vertex],
      (layout) =>
        device.createRenderPipelineAsync({
          label: (fragment ?? vertex).entry,
          layout,
          vertex: { ...pipelines.stage(vertex, constants[0]), buffers },
          fragment: fragment && { ...pipelines.stage(fragment, constants[1]), targets },
          ...fixed,
        } as GPURenderPipelineDescriptor),
    );
  }

  async #prepare(stroke: Stroke, hasDepth: boolean, runs: Run[]): Promise<(pass: GPURenderPassEncoder) => void> {
    const { backend } = this;
    const [pipeline, bound] = [await this.pipeline(stroke, hasDepth), this.#boundOf(stroke)];
    const resources: (GPUBuffer | Handle)[] = [];
    for (const call of callsOf(stroke)) {
      const run = new PlanRun(backend, call, this.planOf(call));
      runs.push(run);
      for (const [at, binding] of run.plan.passes[0].bindings.entries()) {
        const position = bound.bindings.findIndex((it) => sameSlot(it, binding));
        resources[position] ??= await run.resource((run.plan.steps[0] as Dispatch).resources[at]);
      }
    }
    const onDevice = async (data: BufferArgument | OwnArgument): Promise<GPUBuffer> =>
      data.kind === 'own' ? (data.resource as GPUBuffer) : bufferOf(backend, data, false);
    const buffers: GPUBuffer[] = [];
    for (const { data } of stroke.buffers) buffers.push(await onDevice(data));
    const indices = stroke.indices && (await onDevice(stroke.indices));
    return (pass) => {
      pass.setPipeline(pipeline);
      backend.pipelines.bind(pass, bound, resources);
      buffers.forEach((buffer, slot) => pass.setVertexBuffer(slot, buffer));
      if (!indices) return pass.draw(stroke.count, stroke.instances);
      pass.setIndexBuffer(indices, 'uint32');
      pass.drawIndexed(stroke.count, stroke.instances);
    };
  }

  #passesOf({ vertex, fragment }: Stroke): [StagePass, StagePass | undefined] {
    return [vertex ? this.planOf(vertex).passes[0] : COVER, fragment && this.planOf(fragment).passes[0]];
  }

  /** The bindings of both stages, each once. */
  #boundOf(stroke: Stroke): Bound {
    const [vertex, fragment = COVER] = this.#passesOf(stroke);
    const known = this.#pairs.get(vertex) ?? new WeakMap<StagePass, Bound>();
    this.#pairs.set(vertex, known);
    if (!known.has(fragment)) {
      // A fragment stage may filter a texture that the vertex stage only loads from, so its word counts.
      const rest = vertex.bindings.filter((binding) => {
        const other = fragment.bindings.find((it) => sameSlot(it, binding));
        if (!other || other.name === binding.name) return !other;
        throw new TypeError(
          `\`${binding.name}\` and \`${other.name}\` have one slot; export both entries from one shader`,
        );
      });
      known.set(fragment, { bindings: [...fragment.bindings, ...rest], isRepeated: false });
    }
    return known.get(fragment)!;
  }

  #depthOf(canvas: Canvas): GPUTexture {
    const { backend } = this;
    const [{ width, height }, known] = [canvas, this.#depths.get(canvas)];
    if (known?.width === width && known.height === height) return known;
    if (known) backend.afterSubmit(() => backend.free(known));
    const descriptor: GPUTextureDescriptor = {
      size: [width, height],
      format: DEPTH_FORMAT,
      usage: TEXTURE.RENDER_ATTACHMENT,
    };
    this.#depths.set(canvas, backend.keep(backend.device.createTexture(descriptor)));
    return this.#depths.get(canvas)!;
  }
}

function describeState({ state, indices }: Stroke, hasDepth: boolean): NonNullable<FixedState['own']> {
  const { topology, cull, blend, depth, own } = state;
  const stripIndexFormat = indices && topology.endsWith('strip') ? 'uint32' : undefined;
  if (own) return { ...own, primitive: { ...own.primitive, stripIndexFormat } };
  const factors = blend && { srcFactor: BLENDS[blend][0], dstFactor: BLENDS[blend][1] };
  const format = navigator.gpu.getPreferredCanvasFormat();
  return {
    targets: [{ format, blend: factors && { color: factors, alpha: factors } }],
    primitive: { topology, cullMode: cull, stripIndexFormat },
    depthStencil: hasDepth
      ? { format: DEPTH_FORMAT, depthCompare: depth?.compare ?? 'always', depthWriteEnabled: depth?.write ?? false }
      : undefined,
  };
}

function describeBuffer({ stride, isPerInstance, attributes }: VertexBuffer): object {
  return {
    arrayStride: stride,
    stepMode: isPerInstance ? 'instance' : 'vertex',
    attributes: attributes.map((it) => ({ shaderLocation: it.location, offset: it.offset, format: vertexFormat(it) })),
  };
}
