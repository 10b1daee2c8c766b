// An owner has a queue of calls, the tiers that they may run on, and resident data.

import type { Order } from './arguments.js';
import type { Call, Canvas } from './call.js';
import { openCpu, runAtOnce } from './cpu/tier.js';
import { reportFallback } from './fallbacks.js';
import type { Refusal } from './fallbacks.js';
import type { DeviceOptions } from './options.js';
import { Pacing } from './pacing.js';
import { declined } from './preflight.js';
import { TIER_NAMES, firstFailure, throwFailure } from './tier.js';
import type { Outcome, Tier, TierName } from './tier.js';
import { openWebGl2 } from './webgl2/tier.js';
import { openWebGpu } from './webgpu/tier.js';
import type { WebGpuTier } from './webgpu/tier.js';

/** A canvas has one kind of context for good. */
const canvasTiers = new WeakMap<Canvas, TierName>();

export class Owner {
  isDisposed = false;
  readonly pacing = new Pacing();
  #options: DeviceOptions;
  readonly #tiers = new Map<TierName, Tier | string>();
  readonly #lost = new WeakSet<Tier>();
  #tail: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(options: DeviceOptions) {
    this.#options = { ...options };
  }

  get options(): DeviceOptions {
    return this.#options;
  }

  get prefer(): readonly TierName[] {
    return this.#options.prefer ?? TIER_NAMES;
  }

  checkOpen(): void {
    if (this.isDisposed) throw new TypeError('the device was disposed');
  }

  /** Runs `task` after every earlier one, whether that failed or not. */
  enqueue<T>(task: () => T | Promise<T>): Promise<T> {
    this.#waiting++;
    const done = this.#tail.then(task).finally(() => this.#waiting--);
    this.#tail = done.catch(() => {});
    return done;
  }

  /** Only a task may call it. Data on a device that is given up moves when a call needs it. */
  reconfigure(options: DeviceOptions): void {
    this.#options = { ...this.#options, ...options };
    if (options.limits || options.features || 'device' in options) this.#tiers.delete('webgpu');
    for (const tier of this.openTiers) if (this.#lost.has(tier)) this.#tiers.delete(tier.name);
  }

  /** The tier, or why this machine lacks it. Only a task may call it. */
  async tier(name: TierName): Promise<Tier | string> {
    let tier = this.#tiers.get(name);
    if (tier === undefined) {
      const opened = name === 'webgpu' ? await openWebGpu(this) : name === 'webgl2' ? openWebGl2() : openCpu();
      this.#tiers.set(name, (tier = opened));
      if (typeof opened !== 'string') void opened.lost.then(() => this.#lost.add(opened));
    }
    return tier;
  }

  get openTiers(): Tier[] {
    return [...this.#tiers.values()].filter((tier) => typeof tier !== 'string');
  }

  /** Waits for the work that the tiers have submitted. Only a task may call it. */
  async idle(): Promise<void> {
    for (const tier of this.openTiers) await tier.wait();
  }

  /** The first tier that can run the call, and the others of its `drawing`. It gives the reasons of those before it. */
  async choose(call: Call, drawing?: { canvas: Canvas; calls: Call[] }): Promise<{ tier: Tier; reasons: string[] }> {
    const canvas = drawing?.canvas ?? call.canvas;
    const fixed = canvas && canvasTiers.get(canvas);
    const reasons: string[] = [];
    const refusals: Refusal[] = [];
    for (const name of this.prefer) {
      if (fixed && fixed !== name) {
        reasons.push(`${name}: the canvas was first drawn on ${fixed}`);
        continue;
      }
      const tier = await this.tier(name);
      const reason = typeof tier === 'string' ? tier : await this.#refusal(tier, call, drawing?.calls);
      if (reason === undefined) {
        if (canvas) canvasTiers.set(canvas, name);
        reportFallback(call.program, name, refusals);
        return { tier: tier as Tier, reasons };
      }
      reasons.push(`${name}: ${reason}`);
      refusals.push({ tier: name, reason, isMissing: typeof tier === 'string' });
    }
    const message = `${call.program.plan.name}: no tier can run this call\n  ${reasons.join('\n  ')}`;
    throw this.prefer.includes('cpu') ? new TypeError(message) : new Error(message);
  }

  async #refusal(tier: Tier, call: Call, drawn?: Call[]): Promise<string | undefined> {
    if (drawn && !tier.draw) return 'draw() needs a GPU';
    for (const each of drawn ?? [call]) {
      const own = each.args.findIndex((argument) => argument.kind === 'own');
      if (own >= 0 && tier.name !== 'webgpu') return `\`${each.program.plan.parameters[own].name}\` is WebGPU's own`;
      const early = tier.name === 'cpu' ? undefined : declined(each, this.prefer.includes('cpu'));
      const reason = early ?? (await tier.refuse(each));
      if (reason !== undefined) return reason;
    }
    return undefined;
  }

  /**
   * Only a task may call it. `what` needs WebGPU.
   * @internal
   */
  async webGpu(what: string): Promise<WebGpuTier> {
    const tier = this.prefer.includes('webgpu') ? await this.tier('webgpu') : '`prefer` leaves it out';
    if (typeof tier === 'string') throw new Error(`${what} needs WebGPU, but ${tier}`);
    return tier as WebGpuTier;
  }

  /** Queues one call. */
  submit(order: Order): Promise<Outcome> {
    const { call } = order;
    // Copying its arrays for later would cost the CPU more than a sum of them.
    const ran = this.#canRunAtOnce(order) ? new Promise<Outcome>((resolve) => resolve(runAtOnce(call))) : undefined;
    if (ran) ran.catch(() => {});
    else order.copyInputs();
    return this.perform([order], async () => {
      await order.start();
      const { tier } = await this.choose(call);
      return ran ?? tier.run(call);
    });
  }

  #canRunAtOnce(order: Order): boolean {
    const first = this.prefer.find((name) => typeof this.#tiers.get(name) !== 'string');
    return first === 'cpu' && this.#waiting === 0 && order.isPlain && typeof order.program.cpu !== 'string';
  }

  /**
   * Queues `run`, which starts and does `orders`. The queue goes on without waiting for the device, unless plain arrays must
   * come back. If it fails, or had spoiled input, so does each later use of what it writes.
   */
  async perform<T extends { failure?: Promise<unknown> }>(orders: Order[], run: () => Promise<T>): Promise<T> {
    const held = orders.flatMap((order) => [...order.residents]);
    const spoil = (failure: Promise<unknown>): void => {
      for (const [{ store }, { writes }] of held) if (writes) store.failure = failure;
    };
    const task = this.enqueue(async () => {
      try {
        const inherited = held.map(([{ store }]) => store.failure);
        const outcome = await run();
        held.forEach(([{ store }]) => store.flush());
        const failure = firstFailure([...inherited, outcome.failure]);
        spoil(failure);
        for (const { deliver } of orders.flatMap((order) => order.outputs)) {
          await throwFailure(failure);
          await deliver();
        }
        return { outcome, failure };
      } catch (error) {
        spoil(Promise.resolve(error));
        throw error;
      } finally {
        orders.forEach((order) => order.release());
      }
    });
    orders.forEach((order) => order.announce(task));
    const { outcome, failure } = await task;
    await throwFailure(failure);
    return outcome;
  }
}

/** The owner of new data, and of calls that take none, while no device is in use. */
export const defaultOwner = new Owner({});

/** The handles of `device.use()` that are not disposed, the latest last. */
export const uses: { owner: Owner }[] = [];

/** `configure({ runtime })` sets it. */
export const base = { owner: defaultOwner };

export function ownerInUse(): Owner {
  return uses.at(-1)?.owner ?? base.owner;
}
