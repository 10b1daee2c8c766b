import type { TierName } from './tier.js';
import { Misfit, fromHost, under } from './values.js';

export interface DeviceOptions {
  /** The tiers to try, in order. A list of one makes that tier required. */
  prefer?: readonly TierName[];
  /** The host's own `GPUDevice`, which is never destroyed. */
  device?: object;
  /** What to ask of WebGPU. If it has less, the tier is skipped. */
  limits?: Record<string, number>;
  features?: readonly string[];
  /** How a GPU emulates `f64`. By default, `'integer'` on Apple's GPUs and `'float'` on others. */
  fp64Flavor?: 'auto' | 'float' | 'integer';
  /** How much freed GPU memory is kept for later calls. The default is 64 MiB. */
  poolBytes?: number;
  /** How long `chunkSize` lets one piece of work take. The default is 250. */
  timeBudgetMs?: number;
}

/** Throws a `Misfit`. */
export function checkOptions({ prefer, fp64Flavor = 'auto', poolBytes = 0, timeBudgetMs = 1 }: DeviceOptions): void {
  const word = (keys: string[]) => ({ kind: 'scalar', scalar: 'u32', keys }) as const;
  under('fp64Flavor', () => fromHost(word(['auto', 'float', 'integer']), fp64Flavor));
  under('poolBytes', () => {
    if (!(poolBytes >= 0)) throw Misfit.expected('0 or more', poolBytes);
  });
  under('timeBudgetMs', () => {
    if (!(timeBudgetMs > 0)) throw Misfit.expected('more than 0', timeBudgetMs);
  });
  if (prefer === undefined) return;
  under('prefer', () => {
    if (!Array.isArray(prefer) || prefer.length === 0) throw Misfit.expected('a list of tiers', prefer);
    fromHost({ kind: 'array', element: word(['webgpu', 'webgl2', 'cpu']), stride: 4, length: prefer.length }, prefer);
  });
}
