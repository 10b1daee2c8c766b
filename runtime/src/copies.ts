// The data of an argument in a buffer of a device.

import { byteLength, isTight, pack, unpack } from './bytes.js';
import type { BufferArgument } from './call.js';
import { firstOutlier, hasDoubles, restore } from './doubles.js';
import type { Backend } from './driver.js';
import type { Layout } from './plan.js';
import type { Copy, Range } from './store.js';
import { fromHost, packing, signature, unsizedLength } from './values.js';
import type { NumberArray } from './values.js';

/** With more ranges than this, one upload of all the data is quicker. */
const MOST_RANGES = 1024;

function haveSameBytes(left: Layout, right: Layout): boolean {
  return (isTight(left) && isTight(right)) || signature(left) === signature(right);
}

export class BufferCopy<B> implements Copy {
  /** What frees its buffer. One that the host holds too must never go to the pool. */
  free = (): void => this.backend.destroy(this.buffer);
  readonly buffer: B;
  readonly isInRange: boolean;
  /** What was uploaded, if it has doubles: the device holds only some of their bits. */
  readonly #uploaded: unknown;

  /** `data` is `undefined` for zeros, and for what the host's own `buffer` holds. */
  constructor(
    readonly backend: Backend<B, unknown, never>,
    readonly layout: Layout,
    readonly length: number,
    data: unknown,
    buffer?: B,
  ) {
    const bytes = data === undefined ? undefined : pack(layout, data, length);
    this.buffer = buffer ?? backend.createBuffer(backend.bufferSize(layout, length), bytes, 'storage');
    this.#uploaded = hasDoubles(layout) ? data : undefined;
    this.isInRange = data === undefined || firstOutlier(layout, data) === undefined;
  }

  async read(): Promise<unknown> {
    const { backend, buffer, layout, length } = this;
    const data = unpack(layout, await backend.read(buffer, byteLength(layout, length)), length);
    if (this.#uploaded) restore(layout, data, this.#uploaded);
    return data;
  }

  write(layout: Layout, ranges: Range[]): boolean {
    const { backend, buffer } = this;
    if (!backend.write || ranges.length > MOST_RANGES || hasDoubles(layout) || !haveSameBytes(layout, this.layout))
      return false;
    for (const { offset, bytes } of ranges) backend.write(buffer, offset, bytes);
    return true;
  }

  overwrite(data: unknown): void {
    const { layout, length } = this;
    const width = packing(layout)?.width;
    const given = width ? (data as NumberArray).length / width : unsizedLength(layout, fromHost(layout, data));
    if (given !== length) throw new TypeError(`an array that shares its GPUBuffer keeps its length, ${length}`);
    this.backend.write?.(this.buffer, 0, pack(layout, data, length));
  }

  destroy(): void {
    this.free();
  }
}

/** The buffer of an argument on this backend. The data moves there if it is elsewhere. */
export async function bufferOf<B>(
  backend: Backend<B, unknown, never>,
  { store, layout, length }: BufferArgument,
  writes: boolean,
): Promise<B> {
  const fits = (copy: Copy): boolean =>
    copy instanceof BufferCopy && copy.backend === backend && haveSameBytes(copy.layout, layout);
  const upload = (data: unknown): BufferCopy<B> => new BufferCopy(backend, layout, length, data);
  return (await store.onDevice(writes, fits, upload)).buffer;
}
