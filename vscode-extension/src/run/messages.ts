// What the Run panel and its page say to each other.

import type { Call, Comparison, FunctionTiers, Values } from '../protocol';

export interface Form {
  /** It tells one function from another, and stays when the file moves. */
  key: string;
  name: string;
  kind: FunctionTiers['kind'];
  file: string;
  samples: Values;
  /** The overrides of an entry, with their defaults. */
  constants: Values;
}

export type ToPage =
  | { type: 'form'; form: Form; runsAtOnce: boolean }
  | { type: 'ran'; comparison: Comparison }
  | { type: 'failed'; message: string }
  /** Whether the program has changed since the last run started. */
  | { type: 'stale'; isStale: boolean };

export type FromPage = { type: 'ready' } | { type: 'run'; call: Call } | { type: 'cancel' };
