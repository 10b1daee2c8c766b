// What a GPU tier learns from the arguments before it takes a call.

import { Values } from './call.js';
import type { Call } from './call.js';

export interface Findings {
  /** Why the plan's steps would be wrong for these arguments. */
  failure?: string;
  /** Whether the steps are so many and so small that the CPU is faster. */
  isSlow: boolean;
  scratchBytes: number;
}

const known = new WeakMap<Call, Findings>();

export function preflight(call: Call): Findings {
  const tests = call.program.plan.preflight;
  if (!tests) return { isSlow: false, scratchBytes: 0 };
  let findings = known.get(call);
  if (!findings) {
    const values = new Values(call);
    values.callHost(tests.call);
    findings = {
      failure: tests.reasons[values.number(tests.failed) - 1],
      isSlow: values.number(tests.isSlow) !== 0,
      scratchBytes: values.number(tests.scratchBytes),
    };
    known.set(call, findings);
  }
  return findings;
}

/** Why no GPU tier should take the call. `hasCpu` tells that the CPU may take it instead. */
export function declined(call: Call, hasCpu: boolean): string | undefined {
  const { failure, isSlow } = preflight(call);
  const mayMove = hasCpu && typeof call.program.cpu !== 'string';
  return failure ?? (isSlow && mayMove ? 'its steps are so many and so small that the CPU is faster' : undefined);
}
