// The owners, as a host sees them.

/// <reference lib="esnext.disposable" preserve="true" />

import type { Buffer } from './buffer.js';
import type { TexelFormat } from './formats.js';
import { fuseOn } from './fuse.js';
import type { FuseOptions, FuseReport, FuseScope } from './fuse.js';
import { checkOptions } from './options.js';
import type { DeviceOptions } from './options.js';
import { Owner, base, ownerInUse, uses } from './owner.js';
import type { Runtime } from './programs/runtime.js';
import { refuseWhileRecording } from './recording.js';
import { Resident, Texture } from './resident.js';
import type { Elements, TextureOptions } from './resident.js';
import type { Tier, TierName } from './tier.js';
import { checking } from './values.js';
import { WebGpuTier } from './webgpu/tier.js';
import type { GpuDevice } from './webgpu/types.js';

/** What WebGPU says of the adapter. */
export interface DeviceInfo {
  readonly vendor?: string;
  readonly architecture?: string;
  readonly device?: string;
  readonly description?: string;
}

/** While it is not disposed, its device is the one in use. */
export interface DeviceUse extends Disposable {
  dispose(): void;
}

/** An owner of resident data, with its own tiers and its own order of calls. */
export class Device {
  /** The first tier that opened. Later ones stay as fallbacks for each call. */
  readonly tier: TierName;
  /** Why the tiers before it did not open. */
  readonly skipped: readonly { tier: TierName; reason: string }[];
  /** WebGPU's limits, and what it says of the adapter. Both are empty on another tier. */
  readonly limits: Readonly<Record<string, number>>;
  readonly info: DeviceInfo;
  /** Resolves when the GPU is lost. Calls that need it reject from then on. */
  readonly lost: Promise<{ message: string }>;
  readonly #owner: Owner;

  /** @internal */
  constructor(owner: Owner, tier: Tier, skipped: Device['skipped']) {
    const gpu = tier instanceof WebGpuTier ? tier.backend.device : undefined;
    this.#owner = owner;
    this.tier = tier.name;
    this.skipped = skipped;
    this.limits = (gpu?.limits ?? {}) as Device['limits'];
    this.info = gpu?.adapterInfo ?? {};
    this.lost = tier.lost.then((message) => ({ message }));
  }

  /** As `resident`, on this device. */
  array<E extends keyof Elements>(length: number, element: E): Resident<Elements[E]>;
  array<T extends object>(value: T): Resident<T>;
  array(source: unknown, element?: unknown): Resident {
    return new Resident(this.#owner, source, element);
  }

  texture<F extends TexelFormat>(options: TextureOptions<F>): Texture<F> {
    return new Texture(this.#owner, options);
  }

  /** Destroys an array, and leaves its memory to later ones. */
  release(array: Resident | Buffer): void {
    if (array?.owner !== this.#owner) throw new TypeError('release() takes an array of this device');
    if (array instanceof Resident) array.destroy();
    else array.dispose();
  }

  /** Until the handle is disposed, new buffers and the calls that take none are this device's. Uses nest. */
  use(): DeviceUse {
    this.#owner.checkOpen();
    const use = { owner: this.#owner };
    uses.push(use);
    const dispose = (): void => void (uses.includes(use) && uses.splice(uses.indexOf(use), 1));
    return { dispose, [Symbol.dispose]: dispose };
  }

  /** Records the calls of `body`, and runs them as one plan. */
  fuse(body: (scope: FuseScope) => void, options?: FuseOptions): Promise<FuseReport> {
    return fuseOn(this.#owner, body, options);
  }

  get timeBudgetMs(): number {
    return this.#owner.options.timeBudgetMs ?? 250;
  }

  /** How many units of this work fit the time budget, by the last `fuse` with that key. Before one it is `min`. */
  chunkSize(key: string, max: number, min = 1): number {
    return this.#owner.pacing.size(key, this.timeBudgetMs, max, min);
  }

  /** Waits until every earlier call has run. */
  wait(): Promise<void> {
    this.#owner.checkOpen();
    return this.#owner.enqueue(() => this.#owner.idle());
  }

  /** Waits, and frees everything. Any later use is a `TypeError`. */
  dispose(): Promise<void> {
    refuseWhileRecording('dispose()');
    const wasOpen = !this.#owner.isDisposed;
    this.#owner.isDisposed = true;
    return this.#owner.enqueue(async () => {
      for (const tier of wasOpen ? this.#owner.openTiers : []) {
        await tier.wait().catch(() => {});
        tier.dispose();
      }
    });
  }
}

/** Opens an independent owner, on the first tier that this machine has. */
export async function createDevice(options: DeviceOptions = {}): Promise<Device> {
  checking('createDevice', () => checkOptions(options));
  const owner = new Owner(options);
  const skipped: { tier: TierName; reason: string }[] = [];
  for (const name of owner.prefer) {
    const tier = await owner.tier(name);
    if (typeof tier !== 'string') return new Device(owner, tier, skipped);
    skipped.push({ tier: name, reason: tier });
  }
  throw new Error(`createDevice: no tier opened${skipped.map((it) => `\n  ${it.tier}: ${it.reason}`).join('')}`);
}

/** Changes the options of the default owner, for the calls made after it. */
export function configure(options: DeviceOptions & { runtime?: Runtime }): void {
  checking('configure', () => checkOptions(options));
  const { runtime, ...copy } = options;
  const owner = (base.owner = runtime?.owner ?? base.owner);
  void owner.enqueue(() => owner.reconfigure(copy));
}

/** The `GPUDevice` on which the calls of the device in use run. It rejects where there is no WebGPU. */
export function gpuDevice(): Promise<GpuDevice> {
  const owner = ownerInUse();
  return owner.enqueue(async () => (await owner.webGpu('gpuDevice()')).backend.device);
}

/** Zeros that stay on the device, with no upload. */
export function resident<E extends keyof Elements>(length: number, element: E): Resident<Elements[E]>;
/** A copy of `value` that the first GPU call uploads, and that then stays on the device. */
export function resident<T extends object>(value: T): Resident<T>;
export function resident(source: unknown, element?: unknown): Resident {
  return new Resident(ownerInUse(), source, element);
}

/** As `device.texture`, on the device in use. */
export function texture<F extends TexelFormat>(options: TextureOptions<F>): Texture<F> {
  if (uses.length === 0) throw new TypeError('texture() needs a device in use; call device.use(), or device.texture()');
  return new Texture(ownerInUse(), options);
}
