// The plan format, with names for the variants that drivers take by themselves.

import type * as format from './generated/plan.js';

export * from './generated/plan.js';

export type ArrayLayout = Extract<format.Layout, { kind: 'array' }>;
export type StructLayout = Extract<format.Layout, { kind: 'struct' }>;
export type Dispatch = Extract<format.Step, { op: 'dispatch' }>;

/** Each tier has passes of its own kind. */
export type GpuPlan<P = format.Pass> = Omit<format.GpuPlan, 'passes' | 'tuned' | 'kept'> & {
  passes: P[];
  tuned?: Tuned<P>[];
  kept?: Omit<format.Kept, 'pass'> & { pass: P };
};
export type Tuned<P = format.Pass> = Omit<format.Tuned, 'pass'> & { pass: P };
