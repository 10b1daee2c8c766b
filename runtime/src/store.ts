// Where the data of one array or texture is now. It moves when a call needs it somewhere else.

import type { Layout } from './plan.js';

/** Some bytes of a buffer. */
export interface Range {
  offset: number;
  bytes: Uint8Array;
}

/** The data on a device. A tier makes its own kind. */
export interface Copy {
  /** False if a stand-in took the place of an `f64` that the device cannot hold. */
  readonly isInRange?: boolean;
  /** The data in the host's form. Rejects if the device is lost. */
  read(): Promise<unknown>;
  /** Changes ranges that are given in `layout`. False if it cannot. */
  write?(layout: Layout, ranges: Range[]): boolean;
  /** Replaces all of it, where it is. Throws if the data has another length. */
  overwrite?(data: unknown): void;
  destroy(): void;
}

/** Only the running task of its owner's queue may use one. */
export class Store {
  /** In the host's form. `undefined` while it is all zeros, or while only the copy is current. */
  #data: unknown;
  #zeros: (() => unknown) | undefined;
  #copy: Copy | undefined;
  /** Whether the host holds the copy too. It may then change at any time, and must stay where it is. */
  #isShared = false;
  /** For shared data: whether a call on the CPU has changed it, and the copy has yet to follow. */
  #isAhead = false;

  /** Gives the error of the queued call that spoiled the data, if one did. */
  failure: Promise<unknown> | undefined;

  /** With no `data`, `zeros` makes it when the host first needs it. */
  constructor(data: unknown, zeros?: () => unknown) {
    this.#data = data;
    this.#zeros = zeros;
  }

  /** The host's data, unless only a device has it. */
  get data(): unknown {
    if (this.#zeros) [this.#data, this.#zeros] = [this.#zeros(), undefined];
    return this.#data;
  }

  get copy(): Copy | undefined {
    return this.#copy;
  }

  /** From now on the data lives in `copy`. */
  share(copy: Copy): void {
    if (copy !== this.#copy) this.#dropCopy();
    [this.#copy, this.#isShared, this.#data, this.#zeros] = [copy, true, undefined, undefined];
  }

  /** Ends a call. */
  flush(): void {
    if (this.#isAhead) this.#copy?.overwrite?.(this.#data);
    this.#isAhead = false;
  }

  /** The data itself, downloaded if need be. A caller that `writes` changes it in place, or calls `replace`. */
  async onHost(writes: boolean): Promise<unknown> {
    const isCurrent = !this.#isShared || this.#isAhead;
    this.#data = (isCurrent ? this.data : undefined) ?? (await this.#copy?.read());
    if (writes && this.#isShared) this.#isAhead = true;
    else if (writes) this.#dropCopy();
    return this.#data;
  }

  /**
   * The copy that is there if it `fits`, and otherwise a new one from `upload`, whose `data` is `undefined` when it
   * is all zeros. A copy that is written is the only current one from then on.
   */
  async onDevice<C extends Copy>(
    writes: boolean,
    fits: (copy: Copy) => boolean,
    upload: (data: unknown) => C,
  ): Promise<C> {
    this.flush();
    if (!this.#copy || !fits(this.#copy)) {
      if (this.#isShared) throw new TypeError('an array stays in the GPUBuffer that it shares, and in its layout');
      const data = this.#zeros ? undefined : await this.onHost(false);
      this.#dropCopy();
      this.#copy = upload(data);
    }
    if (writes) this.#data = this.#zeros = undefined;
    return this.#copy as C;
  }

  /** The data, unless it is known to hold no `f64` that a GPU cannot. */
  async unlessInRange(): Promise<unknown> {
    // A copy with stand-ins is given up, since calls may have overwritten them all.
    return this.#zeros || this.#copy?.isInRange ? undefined : this.onHost(true);
  }

  /** Has `change` change the host's data. The copy gets only the `ranges`, which say the same. */
  async patch(change: (data: unknown) => void, layout: Layout, ranges: Range[]): Promise<void> {
    if (this.#isShared) {
      if (!this.#copy?.write?.(layout, ranges)) change(await this.onHost(true));
      return this.flush();
    }
    change(await this.onHost(false));
    if (!this.#copy?.write?.(layout, ranges)) this.#dropCopy();
  }

  /** With neither argument, it frees the data. */
  replace(data: unknown, zeros?: () => unknown): void {
    this.#isAhead = false;
    if (this.#isShared && (data ?? zeros)) return this.#copy?.overwrite?.(data ?? zeros?.());
    this.#isShared = false;
    this.#dropCopy();
    this.#data = data;
    this.#zeros = zeros;
  }

  #dropCopy(): void {
    this.#copy?.destroy();
    this.#copy = undefined;
  }
}
