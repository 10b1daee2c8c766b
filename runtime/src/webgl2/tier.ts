import type { Tier } from '../tier.js';

/** Opens the tier, or says why this machine lacks it. */
export function openWebGl2(): Tier | string {
  return 'this runtime has no WebGL2 tier';
}
