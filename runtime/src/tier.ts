// A place where calls run. An owner asks its tiers in order, and runs one call at a time.

import type { Call, Triple } from './call.js';
import type { Scene } from './scene.js';
import type { Value } from './values.js';

export type TierName = 'webgpu' | 'webgl2' | 'cpu';

/** The fastest first. */
export const TIER_NAMES: readonly TierName[] = ['webgpu', 'webgl2', 'cpu'];

export interface Tier {
  readonly name: TierName;
  /** Resolves, with the reason, if the device or the context is lost. */
  readonly lost: Promise<string>;
  /** Why this tier cannot run the call, as a clause. Nothing has run when it is asked. */
  refuse(call: Call): string | undefined | Promise<string | undefined>;
  /**
   * Runs a call, or draws it if it has a canvas. It takes arrays from their stores and leaves them there: the owner
   * reads plain ones back. It need not wait for the device, and it rejects once that is lost.
   */
  run(call: Call): Promise<Outcome>;
  /** As `run`, for several entries in one pass. The CPU has none. */
  draw?(scene: Scene): Promise<Outcome>;
  /** Waits for the work that was submitted. */
  wait(): Promise<void>;
  dispose(): void;
}

export interface Outcome {
  result?: Value;
  /** Draws, on WebGL2. */
  dispatches: number;
  submissions: number;
  workgroupShapes?: Triple[];
  /** Gives the error, or `undefined`, once the device has accepted or refused the work, and its pushes are counted. */
  failure?: Promise<unknown>;
}

export async function firstFailure(failures: (Promise<unknown> | undefined)[]): Promise<unknown> {
  return (await Promise.all(failures)).find(Boolean);
}

/** Tests set this, to run the tuned passes on small calls and on a GPU that is emulated. */
export const tuning = { isForced: false };

export async function throwFailure(failure: Promise<unknown> | undefined): Promise<void> {
  const error = await failure;
  if (error) throw error;
}
