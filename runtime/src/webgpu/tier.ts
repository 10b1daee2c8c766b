// The WebGPU tier.

import type { Call } from '../call.js';
import { runPlan, shaderConstants } from '../driver.js';
import type { DeviceOptions } from '../options.js';
import type { GpuPlan, Pass } from '../plan.js';
import { outOfRange } from '../range.js';
import { fullScreen } from '../scene.js';
import type { Scene } from '../scene.js';
import type { Outcome, Tier } from '../tier.js';
import { WebGpuBackend } from './backend.js';
import { excess, offeredLimits } from './limits.js';
import { Renderer } from './render.js';

/** Its options may change between calls. */
interface Configured {
  readonly options: DeviceOptions;
}

/** The features that a shader can need. They cost nothing to ask for. */
const WANTED_FEATURES = ['shader-f16', 'subgroups', 'bgra8unorm-storage', 'float32-filterable'];

/** Opens the tier, or says why this machine lacks it. */
export async function openWebGpu(owner: Configured): Promise<Tier | string> {
  const { device, limits, features = [] } = owner.options;
  if (device) return new WebGpuTier(owner, device as GPUDevice, false);
  const gpu = globalThis.navigator?.gpu;
  if (!gpu) return 'there is no navigator.gpu';
  try {
    const adapter = await gpu.requestAdapter();
    if (!adapter) return 'there is no adapter';
    const requiredFeatures = [
      ...features,
      ...WANTED_FEATURES.filter((it) => adapter.features.has(it)),
    ] as GPUFeatureName[];
    const requiredLimits = { ...offeredLimits(adapter), ...limits };
    return new WebGpuTier(owner, await adapter.requestDevice({ requiredFeatures, requiredLimits }), true);
  } catch (error) {
    return `the device did not open: ${(error as Error).message}`;
  }
}

export class WebGpuTier implements Tier {
  readonly name = 'webgpu';
  readonly lost: Promise<string>;
  readonly backend: WebGpuBackend;
  readonly renderer: Renderer;

  constructor(
    readonly owner: Configured,
    device: GPUDevice,
    readonly ownsDevice: boolean,
  ) {
    this.backend = new WebGpuBackend(device, () => owner.options.poolBytes ?? 64 << 20);
    this.renderer = new Renderer(this.backend, (call) => this.planOf(call)!);
    this.lost = this.backend.lost;
  }

  /** The plan in the flavour of `f64` that suits this device. */
  planOf({ program }: Call): GpuPlan | undefined {
    const { fp64Flavor = 'auto' } = this.owner.options;
    const isInteger = program.integerGpu && (fp64Flavor === 'auto' ? this.#isApple() : fp64Flavor === 'integer');
    return isInteger ? program.integerGpu : program.plan.gpu;
  }

  async refuse(call: Call): Promise<string | undefined> {
    const { plan } = call.program;
    const gpu = this.planOf(call);
    if (!gpu) return plan.reason ?? 'it has no GPU form';
    // An entry measures its buffers, and none is empty.
    const empty = call.args.findIndex((it) => it.kind === 'buffer' && it.layout.kind === 'array' && it.length === 0);
    if (plan.kind !== 'kernel' && empty >= 0) return `\`${plan.parameters[empty].name}\` is empty, and cannot be bound`;
    return excess(this.backend, call, gpu) ?? (await outOfRange(call, gpu)) ?? this.#refusedPipeline(call, gpu);
  }

  run(call: Call): Promise<Outcome> {
    if (call.canvas) return this.draw(fullScreen(call, call.canvas));
    return this.backend.session(() => runPlan(this.backend, call, this.planOf(call)!));
  }

  draw(scene: Scene): Promise<Outcome> {
    return this.backend.session(() => this.renderer.drawScene(scene));
  }

  async wait(): Promise<void> {
    await this.backend.device.queue.onSubmittedWorkDone();
    this.backend.checkAlive();
  }

  dispose(): void {
    this.backend.freeAll();
    if (this.ownsDevice) this.backend.device.destroy();
  }

  /** Past some limits only the browser's compiler knows, so it is asked when the verdict is no. */
  async #refusedPipeline(call: Call, { passes }: GpuPlan): Promise<string | undefined> {
    const { promised, plan } = call.program;
    // The pipeline of a stage needs the other stage too, so its drawing reports the error.
    const isStage = plan.kind === 'vertex' || (plan.kind === 'fragment' && !call.canvas);
    if (promised.includes('webgpu') || isStage) return undefined;
    const { pipelines } = this.backend;
    const constants = shaderConstants(call);
    const compile = (pass: Pass): Promise<unknown> =>
      call.canvas
        ? this.renderer.pipeline(fullScreen(call, call.canvas).strokes[0], false)
        : pipelines.compute(pass, constants);
    return Promise.all(passes.map(compile)).then(
      () => undefined,
      (error: Error) => error.message,
    );
  }

  #isApple(): boolean {
    const { vendor, architecture } = this.backend.device.adapterInfo ?? {};
    return /apple|metal/i.test(`${vendor} ${architecture}`);
  }
}
