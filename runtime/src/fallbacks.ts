// Tells the developer when a call runs on a slower tier than its verdicts promised.

import type { Program } from './call.js';
import { TIER_NAMES } from './tier.js';
import type { TierName } from './tier.js';

export interface Refusal {
  tier: TierName;
  reason: string;
  /** Whether the machine lacks the tier, so that every function has this reason. */
  isMissing: boolean;
}

/** For each tier, the programs that were said to have left it. */
const told: Record<TierName, WeakSet<object>> = { webgpu: new WeakSet(), webgl2: new WeakSet(), cpu: new WeakSet() };
const MACHINE = {};

/** Speaks once for each function and tier, and once in all of a tier that is missing. */
export function reportFallback(program: Program, chosen: TierName, refusals: Refusal[]): void {
  for (const { tier, reason, isMissing } of refusals) {
    const subject = isMissing ? MACHINE : program;
    const isFaster = TIER_NAMES.indexOf(tier) < TIER_NAMES.indexOf(chosen);
    if (!isFaster || !program.promised.includes(tier) || told[tier].has(subject)) continue;
    told[tier].add(subject);
    console.warn(`typeshade: \`${program.plan.name}\` runs on ${chosen}, not on ${tier}: ${reason}`);
  }
}
