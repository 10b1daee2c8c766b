// Arrays and textures that stay where the last call left them.

import { FORMATS, texelSize, texelsIn } from './formats.js';
import type { TexelFormat, Texels } from './formats.js';
import { Held } from './held.js';
import type { Owner } from './owner.js';
import type { Layout } from './plan.js';
import { Store } from './store.js';
import {
  ARRAY_TYPES,
  Misfit,
  copyOf,
  describe,
  elementOf,
  fromHost,
  isObject,
  packedLength,
  packing,
  signature,
  unsizedLength,
  withArticle,
} from './values.js';
import type { NumberArray } from './values.js';
import { share } from './webgpu/sharing.js';
import type { GpuBuffer } from './webgpu/types.js';

export interface Elements {
  f32: Float32Array;
  i32: Int32Array;
  u32: Uint32Array;
}

export abstract class Destroyable extends Held {
  /** Frees the data. Any later use is a `TypeError`. */
  destroy(): void {
    this.free();
  }

  /** @internal */
  get freedBy(): 'destroy' {
    return 'destroy';
  }
}

/** What a resident holds, as the calls made so far will leave it. Objects are checked by the first call on them. */
type Contents =
  | { element: keyof typeof ARRAY_TYPES; numbers: number }
  | { unchecked: unknown }
  | { signature: string; length: number };

function contentsOf(data: unknown): Contents {
  const element = elementOf(data);
  return element ? { element, numbers: (data as NumberArray).length } : { unchecked: data };
}

function checkedCopy(value: unknown, method: string): unknown {
  if (isObject(value) && !(value instanceof Held)) return copyOf(value);
  throw new TypeError(`${method} takes a typed array, an array or an object, not ${describe(value)}`);
}

function wrapped(value: unknown): [Store, Contents] {
  const data = checkedCopy(value, 'a resident array');
  return [new Store(data), contentsOf(data)];
}

/** Throws unless a host may ask for that many zeros of that element. */
export function checkZeros(noun: string, length: number, element: unknown): asserts element is keyof Elements {
  if (length !== length >>> 0 || length === 0) {
    throw new TypeError(`the length of ${noun} must be a whole number from 1 to 4294967295, not ${length}`);
  }
  if (element !== 'f32' && element !== 'i32' && element !== 'u32') {
    throw new TypeError(`the element of ${noun} must be "f32", "i32" or "u32", not ${describe(element)}`);
  }
}

function zeros(length: number, element: unknown): [Store, Contents] {
  checkZeros('a resident array', length, element);
  return [new Store(undefined, () => new ARRAY_TYPES[element](length)), { element, numbers: length }];
}

/** An array that stays on the device between calls. */
export class Resident<T = unknown> extends Destroyable {
  #contents: Contents;

  /** @internal */
  constructor(owner: Owner, source: unknown, element?: unknown) {
    const [store, contents] = typeof source === 'number' ? zeros(source, element) : wrapped(source);
    super(owner, store);
    this.#contents = contents;
  }

  /** A new copy of the data. It rejects with the error of a queued call that failed to write it. */
  read(): Promise<T> {
    return this.download(copyOf) as Promise<T>;
  }

  /** Its buffer on WebGPU, once the calls so far are submitted. It keeps that buffer, and so its length, from now on. */
  gpuBuffer(): Promise<GpuBuffer> {
    this.checkUsable('gpuBuffer()');
    const contents = this.#contents;
    if (!('element' in contents)) return share(this, undefined);
    const layout = { kind: 'array', element: { kind: 'scalar', scalar: contents.element }, stride: 4 } as const;
    return share(this, { layout, length: contents.numbers });
  }

  /** Replaces the data with a copy of `value`, which may have another length. */
  write(value: T): void {
    this.checkUsable('write()');
    const data = checkedCopy(value, 'write()');
    this.#contents = contentsOf(data);
    this.replace(data);
  }

  /**
   * The length of the unsized array in `layout`. Throws a `Misfit` if the data has another type.
   * @internal
   */
  lengthAs(layout: Layout): number {
    const contents = this.#contents;
    const packed = packing(layout);
    if ('element' in contents) {
      if (packed?.scalar === contents.element) return packedLength(packed, contents.element, contents.numbers, this);
      const needed = packed ? withArticle(ARRAY_TYPES[packed.scalar].name) : 'objects or arrays';
      throw new Misfit(`must hold ${needed}, not ${withArticle(ARRAY_TYPES[contents.element].name)}`);
    }
    if ('signature' in contents) {
      if (contents.signature === signature(layout)) return contents.length;
      throw new Misfit('holds another type, which an earlier call gave it');
    }
    const length = unsizedLength(layout, fromHost(layout, contents.unchecked));
    this.#contents = { signature: signature(layout), length };
    return length;
  }
}

export interface TextureOptions<F extends TexelFormat> {
  /** The width and the height. */
  size: readonly [number, number];
  format: F;
  /** Whether kernel functions may store into it. */
  storage?: boolean;
}

/** A two-dimensional texture of a device. It starts at zero. */
export class Texture<F extends TexelFormat = TexelFormat> extends Destroyable {
  readonly width: number;
  readonly height: number;
  readonly format: F;
  readonly storage: boolean;

  /** @internal */
  constructor(owner: Owner, { size, format, storage = false }: TextureOptions<F>) {
    if (size?.length !== 2 || !size.every((extent) => Number.isInteger(extent) && extent > 0)) {
      throw new TypeError(`the size of a texture must be two positive whole numbers, not ${describe(size)}`);
    }
    if (!Object.hasOwn(FORMATS, format)) {
      throw new TypeError(
        `the format of a texture must be one of ${Object.keys(FORMATS).join(', ')}, not ${describe(format)}`,
      );
    }
    const [width, height] = size;
    super(owner, new Store(undefined, () => new Uint8Array(width * height * texelSize(format))));
    this.width = width;
    this.height = height;
    this.format = format;
    this.storage = storage;
  }

  /** A new copy of the channels, row by row from the top, as the format stores them. */
  read(): Promise<Texels<F>> {
    return this.download((bytes) => texelsIn(this.format, (bytes as Uint8Array).slice()) as Texels<F>);
  }

  write(texels: Texels<F> | Uint8ClampedArray): void {
    this.checkUsable('write()');
    const size = this.width * this.height * texelSize(this.format);
    if (!ArrayBuffer.isView(texels) || texels.byteLength !== size) {
      throw new TypeError(`write() takes a typed array of ${size} bytes, not ${describe(texels)}`);
    }
    this.replace(new Uint8Array(texels.buffer, texels.byteOffset, size).slice());
  }
}
