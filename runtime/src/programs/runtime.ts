// The program runtime, for a host that owns its frame: several passes, into textures of its own.

import { Owner, base } from '../owner.js';
import type { Manifest } from '../shaders.js';
import { readTexels } from '../webgpu/textures.js';
import type { GpuDevice, GpuSampler, GpuTexture } from '../webgpu/types.js';
import { Frame } from './frame.js';
import { Program } from './program.js';
import { RenderTexture } from './texture.js';
import type { RenderTextureOptions } from './texture.js';

export interface RuntimeOptions {
  /** The host's own `GPUDevice`, which is never destroyed. Without it, the runtime is the one that calls run on. */
  device?: object;
  /** It fails at once if the device lacks a feature that one of these needs. */
  programs?: readonly Manifest[];
}

export class Runtime {
  /** @internal */
  readonly owner: Owner;
  readonly device: GpuDevice;

  /** @internal */
  constructor(owner: Owner, device: GpuDevice) {
    [this.owner, this.device] = [owner, device];
  }

  load(manifest: Manifest): Program {
    const program = new Program(this.owner, manifest);
    const missing = manifest.entries.flatMap((it) => it.features).find((it) => !this.device.features.has(it));
    if (missing) throw new Error(`the program needs the feature "${missing}", which the device lacks`);
    return program;
  }

  texture(options: RenderTextureOptions): RenderTexture {
    const { owner } = this;
    const read = (texture: GpuTexture): Promise<Uint8Array> =>
      owner.enqueue(async () => readTexels((await owner.webGpu('read()')).backend, texture));
    return new RenderTexture(this.device, options, read, (task) => void owner.enqueue(task));
  }

  /** `options` is a `GPUSamplerDescriptor`, with `compare` for a `sampler_comparison`. */
  sampler(options?: object): GpuSampler {
    return this.device.createSampler(options);
  }

  frame(): Frame {
    return new Frame(this.owner);
  }
}

const runtimes = new WeakMap<object, Runtime>();

function open(owner: Owner): Promise<Runtime> {
  return owner.enqueue(async () => {
    const tier = await owner.webGpu('a runtime');
    if (!runtimes.has(tier)) runtimes.set(tier, new Runtime(owner, tier.backend.device));
    return runtimes.get(tier)!;
  });
}

/** The one that calls run on. */
export function runtime(): Promise<Runtime> {
  return open(base.owner);
}

export async function createRuntime({ device, programs = [] }: RuntimeOptions = {}): Promise<Runtime> {
  const opened = await open(device ? new Owner({ device }) : base.owner);
  programs.forEach((manifest) => opened.load(manifest));
  return opened;
}
