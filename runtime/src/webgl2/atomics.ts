// Atomics are applied on the host, between two passes, in the order of the invocations.

import type { Words } from './buffers.js';
import type { AtomicRequest } from './plan.js';

/** The new value, from the old one and the operands. */
const OPERATIONS: Record<string, (old: number, operand: number, second: number) => number> = {
  atomicLoad: (old) => old,
  atomicStore: (_, value) => value,
  atomicExchange: (_, value) => value,
  atomicAdd: (old, value) => old + value,
  atomicSub: (old, value) => old - value,
  atomicMin: (old, value) => Math.min(old, value),
  atomicMax: (old, value) => Math.max(old, value),
  atomicAnd: (old, value) => old & value,
  atomicOr: (old, value) => old | value,
  atomicXor: (old, value) => old ^ value,
  atomicCompareExchangeWeak: (old, expected, value) => (old === expected ? value : old),
};

/** The atomics of one memory. No shader reads or writes their words, so they stay here until `store`. */
export class Atomics {
  readonly #before: Uint32Array;
  readonly #now: Uint32Array;

  constructor(readonly memory: Words) {
    this.#before = memory.read();
    this.#now = this.#before.slice();
  }

  /** Gives the old value. Past the end that is 0, and nothing is written. */
  apply({ function: name, isSigned }: AtomicRequest, at: number, operand: number, second: number): number {
    const old = this.#now[at] ?? 0;
    this.#now[at] = isSigned
      ? OPERATIONS[name](old | 0, operand | 0, second | 0)
      : OPERATIONS[name](old, operand, second);
    return old;
  }

  /** Puts the changed words among those that the shaders have written meanwhile. */
  store(): void {
    const words = this.memory.read();
    this.#now.forEach((word, at) => {
      if (word !== this.#before[at]) words[at] = word;
    });
    this.memory.write(words);
  }
}
