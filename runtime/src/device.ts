// The owners, as a host sees them.

import { checking } from './arguments.js';
import type { TexelFormat } from './formats.js';
import { checkOptions } from './options.js';
import type { DeviceOptions } from './options.js';
import { Owner, defaultOwner } from './owner.js';
import type { Chunk } from './pacing.js';
import { refuseWhileRecording } from './recording.js';
import { Resident, Texture } from './resident.js';
import type { Elements, TextureOptions } from './resident.js';
import type { Tier, TierName } from './tier.js';
import { WebGpuTier } from './webgpu/tier.js';

export interface FuseScope {
  /** A zeroed array that lasts until the plan has run. */
  scratch<E extends keyof Elements = 'f32'>(length: number, element?: E): Resident<Elements[E]>;
}

export interface FuseGroup {
  calls: string[];
  /** Whether several calls share one dispatch. */
  fused: boolean;
  /** Why it did not join the group before it, or did not run on WebGPU. */
  why?: string;
  /** The workgroup size of each dispatch, on WebGPU. */
  workgroupShapes?: [number, number, number][];
  indirect?: true;
}

export interface FuseReport {
  /** The best tier that any call ran on. */
  tier: TierName;
  /** Draws on WebGL2, and 0 on the CPU. */
  dispatches: number;
  submissions: number;
  groups: FuseGroup[];
  chunk?: Chunk & { elapsedMs: number };
}

export interface FuseOptions {
  /** Waits for the work, and keeps its time for `chunkSize`. */
  chunk?: Chunk;
}

/** @internal Importing `typeshade/fuse` fills it, so that other hosts ship none of that code. */
export const fusing: {
  run?: (owner: Owner, body: (scope: FuseScope) => void, options?: FuseOptions) => Promise<FuseReport>;
} = {};

/** An owner of resident data, with its own tiers and its own order of calls. */
export class Device {
  /** The first tier that opened. Later ones stay as fallbacks for each call. */
  readonly tier: TierName;
  /** Why the tiers before it did not open. */
  readonly skipped: readonly { tier: TierName; reason: string }[];
  /** WebGPU's limits, and what it says of the adapter. Both are empty on another tier. */
  readonly limits: Readonly<Record<string, number>>;
  readonly info: { readonly vendor?: string; readonly architecture?: string; readonly description?: string };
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
  release(array: Resident): void {
    if (array?.owner !== this.#owner) throw new TypeError('release() takes an array of this device');
    array.destroy();
  }

  /** Records the calls of `body`, and runs them as one plan. It needs `import 'typeshade/fuse'`. */
  async fuse(body: (scope: FuseScope) => void, options?: FuseOptions): Promise<FuseReport> {
    if (!fusing.run) throw new TypeError("fuse() needs `import 'typeshade/fuse'`");
    return fusing.run(this.#owner, body, options);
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
export function configure(options: DeviceOptions): void {
  checking('configure', () => checkOptions(options));
  const copy = { ...options };
  void defaultOwner.enqueue(() => defaultOwner.reconfigure(copy));
}

/** Zeros that stay on the device, with no upload. */
export function resident<E extends keyof Elements>(length: number, element: E): Resident<Elements[E]>;
/** A copy of `value` that the first GPU call uploads, and that then stays on the device. */
export function resident<T extends object>(value: T): Resident<T>;
export function resident(source: unknown, element?: unknown): Resident {
  return new Resident(defaultOwner, source, element);
}
