// A struct that the host changes field by field, and that goes with any device.

/// <reference lib="esnext.disposable" preserve="true" />

import { Cells, descend, replaceAt } from './cells.js';
import { layoutOfClass } from './classes.js';
import type { Backend } from './driver.js';
import type { Changes, ClassOf, StructAccessor, UniformOf } from './elements.js';
import { zeroOf } from './flat.js';
import type { Owner } from './owner.js';
import type { Layout, StructLayout } from './plan.js';
import { Misfit, fromHost, keyOf, toHost, withoutKeys } from './values.js';
import type { Value } from './values.js';

export type Uniform<T = unknown> = StructAccessor<T> &
  UniformOf<T> & {
    /** Set it to `true` after a write through the view that a `get()` gave. */
    needsUpdate: boolean;
    /** Frees it. Any later use is a `TypeError`. */
    dispose(): void;
    [Symbol.dispose](): void;
  };

type AnyBackend = Backend<unknown, unknown, never>;

/** A uniform's buffer on the device of one owner. Only the running task of that owner may use it. */
export class UniformCopy {
  #copy: { backend: AnyBackend; buffer: unknown; words: Uint32Array } | undefined;

  /** The buffer with these bytes, of which only those that changed are uploaded. The backend must have `write`. */
  bufferWith<B>(backend: Backend<B, unknown, never>, bytes: Uint8Array): B {
    const words = new Uint32Array(bytes.buffer);
    if (this.#copy?.backend !== backend || this.#copy.words.length !== words.length) {
      this.destroy();
      this.#copy = { backend, buffer: backend.createBuffer(bytes.length, bytes, 'uniform'), words };
    }
    const { buffer, words: before } = this.#copy;
    for (let start = 0, end = 0; start < words.length; start = ++end) {
      while (end < words.length && words[end] !== before[end]) end++;
      if (end > start) backend.write?.(buffer as B, 4 * start, bytes.subarray(4 * start, 4 * end));
    }
    this.#copy.words = words;
    return buffer as B;
  }

  destroy(): void {
    this.#copy?.backend.destroy(this.#copy.buffer);
    this.#copy = undefined;
  }
}

type Copies = Map<Owner, UniformCopy>;

function free(copies: Copies): void {
  for (const [owner, copy] of copies) if (!owner.isDisposed) void owner.enqueue(() => copy.destroy());
  copies.clear();
}

const dropped = new FinalizationRegistry(free);
/** The host's object has only the fields, so that none of their names is taken. */
const states = new WeakMap<object, UniformState>();

export class UniformState {
  readonly #value: Value;
  readonly #copies: Copies = new Map();
  #isDisposed = false;
  readonly #cells = new Cells({ check: () => this.#checkAlive(), load: (path) => descend(this.#value, path) });

  constructor(readonly layout: StructLayout) {
    this.#value = zeroOf(layout);
    dropped.register(this, this.#copies);
  }

  static of(given: unknown): UniformState | undefined {
    return states.get(given as object);
  }

  /** A copy of its value now, checked as any other object is. In a binding, a string key is its id. */
  valueAs(layout: Layout, isBinding: boolean): Value {
    if (this.#isDisposed) throw new Misfit('was disposed');
    for (const { path, value } of this.#cells.takeChanges()) replaceAt(this.#value, path, value);
    return fromHost(layout, toHost(isBinding ? withoutKeys(this.layout) : this.layout, this.#value));
  }

  copyFor(owner: Owner): UniformCopy {
    if (!this.#copies.has(owner)) this.#copies.set(owner, new UniformCopy());
    return this.#copies.get(owner)!;
  }

  /** The object that the host holds. */
  face(isExported: boolean): object {
    const dispose = (): void => {
      if (isExported) throw new TypeError('an exported binding cannot be disposed');
      this.#isDisposed = true;
      free(this.#copies);
    };
    const noteViews = (isWritten: boolean): void => {
      this.#checkAlive();
      if (isWritten) this.#cells.noteViews();
    };
    const face = Object.defineProperties(this.#cells.accessor({ path: [], offset: 0, layout: this.layout }), {
      needsUpdate: { get: () => false, set: noteViews },
      dispose: { value: dispose },
      [Symbol.dispose]: { value: dispose },
    });
    states.set(face, this);
    return face;
  }

  #checkAlive(): void {
    if (this.#isDisposed) throw new TypeError('a Uniform was used after dispose()');
  }
}

/** One struct of an exported class. A field that `init` lacks is zero. */
export function uniform<T>(type: ClassOf<T>, init?: NoInfer<Changes<T>>): Uniform<T> {
  const layout = layoutOfClass('uniform()', type);
  const hidden = layout.fields.map(keyOf).find((key) => key === 'needsUpdate' || key === 'dispose');
  if (hidden) throw new TypeError(`uniform(): the field \`${hidden}\` would hide a member of the Uniform`);
  const face = new UniformState(layout).face(false) as Uniform<T>;
  if (init !== undefined) face.set(init);
  return face;
}

/** For `export declare const u: uniform<C>`. */
export function exportedUniform(type: unknown): object {
  return new UniformState(layoutOfClass('a binding', type)).face(true);
}
