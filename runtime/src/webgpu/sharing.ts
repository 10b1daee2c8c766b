// Arrays whose `GPUBuffer` the host holds too.

import type { BufferArgument } from '../call.js';
import { BufferCopy, bufferOf } from '../copies.js';
import { hasDoubles } from '../doubles.js';
import type { Held } from '../held.js';
import { throwFailure } from '../tier.js';

type Form = Pick<BufferArgument, 'layout' | 'length'>;

/** The host may keep only the buffer, and the garbage collector must then not free it. */
const holders = new WeakMap<GPUBuffer, Held>();

/** It resolves once the calls before it are submitted. `form` is for data that no call has brought to the device. */
export function share(held: Held, form: Form | undefined): Promise<GPUBuffer> {
  const { owner, store } = held;
  return owner.enqueue(async () => {
    const { backend } = await owner.webGpu('gpuBuffer()');
    await throwFailure(store.failure);
    const { layout, length } = (store.copy instanceof BufferCopy ? store.copy : form) ?? {};
    if (!layout || length === undefined)
      throw new TypeError('gpuBuffer() needs a call that gives the objects their type');
    if (hasDoubles(layout)) throw new TypeError('gpuBuffer() is not for f64, which a GPU holds in parts');
    const buffer = await bufferOf(backend, { kind: 'buffer', store, layout, length }, false);
    const copy = store.copy as BufferCopy<GPUBuffer>;
    if (!holders.has(buffer)) copy.free = () => backend.free(buffer);
    holders.set(buffer, held);
    store.share(copy);
    await throwFailure(backend.submit());
    return buffer;
  });
}

/** The host's buffer becomes the array's. It stays the host's to destroy. */
export function adopt(held: Held, buffer: GPUBuffer, { layout, length }: Form): void {
  const { owner, store } = held;
  holders.set(buffer, held);
  const task = async (): Promise<void> => {
    const copy = new BufferCopy((await owner.webGpu('wrap()')).backend, layout, length, undefined, buffer);
    copy.free = () => {};
    store.share(copy);
  };
  void owner.enqueue(() => task().catch((error: unknown) => void (store.failure = Promise.resolve(error))));
}
