// Data that stays where the last call left it.

import { throwUnreported, verdictsOf } from './failures.js';
import type { Owner } from './owner.js';
import { refuseWhileRecording } from './recording.js';
import type { Store } from './store.js';

/** What belongs to one owner. A call holds all that it takes, so the host can drop the last reference at any time. */
interface Belongings {
  owner: Owner;
  readonly store: Store;
}

const dropped = new FinalizationRegistry(({ owner, store }: Belongings) => {
  if (!owner.isDisposed) void owner.enqueue(() => store.replace(undefined));
});

/** Data of one owner. Every method takes its turn after the calls that were made before it. */
export abstract class Held {
  readonly #belongings: Belongings;
  #isFreed = false;

  /** @internal */
  constructor(owner: Owner, store: Store) {
    owner.checkOpen();
    this.#belongings = { owner, store };
    dropped.register(this, this.#belongings);
  }

  /** @internal */
  get owner(): Owner {
    return this.#belongings.owner;
  }

  /** @internal */
  set owner(owner: Owner) {
    this.#belongings.owner = owner;
  }

  /** @internal */
  get store(): Store {
    return this.#belongings.store;
  }

  /** @internal */
  get isFreed(): boolean {
    return this.#isFreed;
  }

  /**
   * The method that frees it.
   * @internal
   */
  abstract get freedBy(): 'destroy' | 'dispose';

  /** @internal */
  free(): void {
    refuseWhileRecording(`${this.freedBy}()`);
    if (!this.#isFreed && !this.owner.isDisposed) this.replace(undefined);
    this.#isFreed = true;
  }

  /** @internal */
  protected checkUsable(method: string): void {
    refuseWhileRecording(method);
    this.checkAlive(method);
  }

  /** @internal */
  protected checkAlive(method: string): void {
    this.owner.checkOpen();
    if (this.#isFreed) throw new TypeError(`${method} was called after ${this.freedBy}()`);
  }

  /**
   * What `copy` makes of the data, which later calls may change.
   * @internal
   */
  protected download<T>(copy: (data: unknown) => T): Promise<T> {
    this.checkUsable('read()');
    const verdicts = verdictsOf(this.owner);
    return this.owner.enqueue(async () => {
      await verdicts;
      throwUnreported();
      const failure = await this.store.failure;
      if (failure) throw failure;
      return copy(await this.store.onHost(false));
    });
  }

  /** @internal */
  protected replace(data: unknown, zeros?: () => unknown): void {
    void this.owner.enqueue(() => {
      try {
        this.store.replace(data, zeros);
        this.store.failure = undefined;
      } catch (error) {
        this.store.failure = Promise.resolve(error);
      }
    });
  }
}
