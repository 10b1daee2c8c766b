// What the Run panel and its page say to each other.

import type { Call, Comparison, FunctionTiers, Values } from '../protocol';

export interface Form {
  /** It tells one function from another. */
  key: string;
  name: string;
  kind: FunctionTiers['kind'];
  file: string;
  samples: Values;
}

export type ToPage =
  | { type: 'form'; form: Form; runsAtOnce: boolean }
  | { type: 'ran'; comparison: Comparison }
  | { type: 'failed'; message: string };

export type FromPage = { type: 'ready' } | { type: 'run'; call: Call } | { type: 'cancel' };
