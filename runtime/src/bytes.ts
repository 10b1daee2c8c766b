// Values in GPU memory.

import { highWord, join, lowWord } from './doubles.js';
import type { ArrayLayout, Layout, Scalar } from './plan.js';
import { ARRAY_TYPES, fromHost, packing, toHost } from './values.js';
import type { Fields, NumberArray, Value } from './values.js';

/** `low` is where the second word of an `f64` lies, from `at`. */
function setScalar(view: DataView, at: number, scalar: Scalar, value: number, low = 4): void {
  if (scalar !== 'f32' && scalar !== 'f64') return view.setUint32(at, value, true);
  if (scalar === 'f32') return view.setFloat32(at, value, true);
  view.setFloat32(at, highWord(value), true);
  view.setFloat32(at + low, lowWord(value), true);
}

function getScalar(view: DataView, at: number, scalar: Scalar, low = 4): number | boolean {
  switch (scalar) {
    case 'f32':
      return view.getFloat32(at, true);
    case 'f64':
      return join(view.getFloat32(at, true), view.getFloat32(at + low, true));
    case 'i32':
      return view.getInt32(at, true);
    case 'u32':
      return view.getUint32(at, true);
    case 'bool':
      return view.getUint32(at, true) !== 0;
  }
}

function lowPlane(width: number): number {
  return width > 2 ? 16 : 4 * width;
}

function columnsOf({ scalar, columns, rows, stride }: Layout & { kind: 'matrix' }): ArrayLayout {
  return { kind: 'array', element: { kind: 'vector', scalar, length: rows }, stride, length: columns };
}

export function encode(layout: Layout, value: Value, view: DataView, at: number): void {
  switch (layout.kind) {
    case 'scalar':
      return setScalar(view, at, layout.scalar, value as number);
    case 'vector':
      return (value as number[]).forEach((x, lane) =>
        setScalar(view, at + 4 * lane, layout.scalar, x, lowPlane(layout.length)),
      );
    case 'matrix':
      return encode(columnsOf(layout), value, view, at);
    case 'array':
      return (value as Value[]).forEach((part, index) =>
        encode(layout.element, part, view, at + index * layout.stride),
      );
    case 'struct':
      return layout.fields.forEach((it) => encode(it.layout, (value as Fields)[it.name], view, at + it.offset));
  }
}

/** `length` is that of the unsized array in the layout, if it has one. */
export function decode(layout: Layout, view: DataView, at: number, length = 0): Value {
  switch (layout.kind) {
    case 'scalar':
      return getScalar(view, at, layout.scalar);
    case 'vector':
      return Array.from(layout, (_, lane) => getScalar(view, at + 4 * lane, layout.scalar, lowPlane(layout.length)));
    case 'matrix':
      return decode(columnsOf(layout), view, at);
    case 'array':
      return Array.from({ length: layout.length ?? length }, (_, index) =>
        decode(layout.element, view, at + index * layout.stride),
      );
    case 'struct':
      return Object.fromEntries(layout.fields.map((it) => [it.name, decode(it.layout, view, at + it.offset, length)]));
  }
}

/** The last field of a struct, if that is an unsized array. */
export function tailOf(layout: Layout): { offset: number; stride: number } | undefined {
  const last = layout.kind === 'struct' ? layout.fields.at(-1) : undefined;
  if (last?.layout.kind !== 'array' || last.layout.length !== undefined) return undefined;
  return { offset: last.offset, stride: last.layout.stride };
}

/** The bytes of a value whose unsized array, if it has one, holds `length` elements. It is never 0. */
export function byteLength(layout: Layout, length: number): number {
  switch (layout.kind) {
    case 'scalar':
      return layout.scalar === 'f64' ? 8 : 4;
    case 'vector':
      return layout.scalar === 'f64' ? 2 * lowPlane(layout.length) : 4 * layout.length;
    case 'matrix':
      return layout.columns * layout.stride;
    case 'array':
      return (layout.length ?? Math.max(length, 1)) * layout.stride;
    case 'struct': {
      const tail = tailOf(layout);
      return tail ? tail.offset + length * tail.stride || tail.stride : layout.size;
    }
  }
}

/** The offset and the size of each run of bytes between the padding of a value that has no struct and no `f64`. */
export function runsOf(layout: Layout): [offset: number, size: number][] {
  const whole = layout.kind === 'matrix' ? columnsOf(layout) : layout;
  if (whole.kind !== 'array') return [[0, byteLength(whole, 0)]];
  const inner = runsOf(whole.element);
  if (inner[0][1] === whole.stride) return [[0, byteLength(whole, 0)]];
  const shifted = (index: number): [number, number][] => inner.map(([at, size]) => [at + index * whole.stride, size]);
  return Array.from({ length: whole.length ?? 0 }, (_, index) => shifted(index)).flat();
}

/** Whether the host's typed array has the very bytes of the buffer. */
export function isTight(layout: Layout): boolean {
  const packed = packing(layout);
  return packed !== undefined && packed.scalar !== 'f64' && packed.width !== 3;
}

/** The bytes of checked host data. They may be a view of it. */
export function pack(layout: Layout, data: unknown, length: number): Uint8Array {
  const numbers = data as NumberArray;
  if (isTight(layout)) return new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength);
  const view = new DataView(new ArrayBuffer(byteLength(layout, length)));
  const packed = packing(layout);
  if (packed) {
    const { scalar, width } = packed;
    const { stride } = layout as ArrayLayout;
    numbers.forEach((x, at) =>
      setScalar(view, Math.floor(at / width) * stride + 4 * (at % width), scalar, x, lowPlane(width)),
    );
  } else {
    encode(layout, fromHost(layout, data), view, 0);
  }
  return new Uint8Array(view.buffer);
}

/** The host data in `bytes`, which it may be a view of. */
export function unpack(layout: Layout, bytes: ArrayBuffer, length: number): unknown {
  const view = new DataView(bytes);
  const packed = packing(layout);
  if (!packed) return toHost(layout, decode(layout, view, 0, length));
  const { scalar, width } = packed;
  if (isTight(layout)) return new ARRAY_TYPES[scalar](bytes, 0, length * width);
  const { stride } = layout as ArrayLayout;
  const read = (_: number, at: number): number =>
    getScalar(view, Math.floor(at / width) * stride + 4 * (at % width), scalar, lowPlane(width)) as number;
  return new ARRAY_TYPES[scalar](length * width).map(read);
}
