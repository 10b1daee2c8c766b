// While the body of `fuse` runs, calls are recorded instead of queued.

import type { Order } from './arguments.js';
import type { Owner } from './owner.js';
import type { Outcome } from './tier.js';

export interface Recorder {
  owner: Owner;
  /** Gives what `deliver` makes of the call's outcome, once the plan has run. */
  record(order: Order, deliver: (outcome: Outcome) => unknown): Promise<unknown>;
}

export const recording: { current?: Recorder } = {};

export function refuseWhileRecording(what: string): void {
  if (recording.current) throw new TypeError(`${what} is not allowed in the body of fuse()`);
}
