// A value as the host writes it, and as generated code holds it.

import type { ArrayLayout, FieldLayout, Layout, Scalar, StructLayout } from './plan.js';

export type NumberArray = Float32Array | Float64Array | Int32Array | Uint32Array;

/**
 * A value as generated code holds it. A vector is an array, a matrix an array of columns, a string key its id, and a
 * `Record` an array. An unsized array of numbers is a typed array, and any other array a plain one.
 */
export type Value = number | boolean | NumberArray | Value[] | Fields | Collection;
export type Fields = { [name: string]: Value };
export type Collection = Set<number> | Map<number, Value>;

export const ARRAY_TYPES = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  bool: Uint32Array,
} as const;

/** A host value that does not fit. The callers above it add the steps of its path. */
export class Misfit extends Error {
  path = '';

  static expected(what: string, found: unknown): Misfit {
    return new Misfit(`must be ${what}, not ${describe(found)}`);
  }
}

/** Runs `read`, and puts `step` before the path of what does not fit. */
export function under<T>(step: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof Misfit) error.path = step + error.path;
    throw error;
  }
}

/** Runs `check`, and reports what does not fit as the `TypeError` of a call of `name`. */
export function checking<T>(name: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    throw new TypeError(`${name}: ${error.path && `\`${error.path}\` `}${error.message}`);
  }
}

export function withArticle(noun: string): string {
  return `${/^[AEIO]/i.test(noun) ? 'an' : 'a'} ${noun}`;
}

export function elements(count: number): string {
  return `${count} element${count === 1 ? '' : 's'}`;
}

export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  const name = Array.isArray(value) ? 'array' : (value.constructor?.name ?? 'Object');
  return withArticle(name === 'Object' ? 'object' : name) + (isList(value) ? ` of ${value.length}` : '');
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return isObject(value) && typeof value.length === 'number';
}

/** The element of a typed array. It goes by the tag, so that an array of another frame or worker passes. */
export function elementOf(value: unknown): Exclude<Scalar, 'bool'> | undefined {
  if (!ArrayBuffer.isView(value)) return undefined;
  const tag = (value as NumberArray)[Symbol.toStringTag];
  return (['f32', 'u32', 'i32', 'f64'] as const).find((element) => ARRAY_TYPES[element].name === tag);
}

/** How the host packs an unsized array of numbers or vectors. Any other layout gives `undefined`. */
export function packing(layout: Layout): { scalar: Scalar; width: number } | undefined {
  if (layout.kind !== 'array' || layout.length !== undefined) return undefined;
  const { element } = layout;
  if (element.kind === 'scalar') return { scalar: element.scalar, width: 1 };
  return element.kind === 'vector' ? { scalar: element.scalar, width: element.length } : undefined;
}

/** The layout in a binding or an unsized array, where a string key is its id and a `Record` an array. */
export function withoutKeys(layout: Layout): Layout {
  switch (layout.kind) {
    case 'scalar':
      return { kind: 'scalar', scalar: layout.scalar };
    case 'array':
      return { ...layout, keys: undefined, element: withoutKeys(layout.element) };
    case 'struct':
      return { ...layout, fields: layout.fields.map((field) => ({ ...field, layout: withoutKeys(field.layout) })) };
    default:
      return layout;
  }
}

export function scalarFromHost(scalar: Scalar, host: unknown): number | boolean {
  if (scalar === 'bool') {
    if (typeof host !== 'boolean') throw Misfit.expected('true or false', host);
    return host;
  }
  if (scalar === 'f32' || scalar === 'f64') {
    if (typeof host !== 'number') throw Misfit.expected('a number', host);
    return scalar === 'f32' ? Math.fround(host) : host;
  }
  const whole = typeof host !== 'number' ? NaN : scalar === 'i32' ? host | 0 : host >>> 0;
  if (whole === host) return whole;
  const range = scalar === 'i32' ? '-2147483648 to 2147483647' : '0 to 4294967295';
  throw Misfit.expected(`a whole number from ${range}`, host);
}

/** Checks a host value, and copies it. Throws a {@link Misfit}. */
export function fromHost(layout: Layout, host: unknown): Value {
  switch (layout.kind) {
    case 'scalar': {
      if (!layout.keys) return scalarFromHost(layout.scalar, host);
      const id = layout.keys.indexOf(host as string);
      if (id < 0) throw Misfit.expected(`one of ${layout.keys.map(describe).join(', ')}`, host);
      return id;
    }
    case 'vector':
      return list(host, layout.length, (part) => scalarFromHost(layout.scalar, part));
    case 'matrix': {
      const flat = list(host, layout.columns * layout.rows, (part) => scalarFromHost(layout.scalar, part));
      return chunks(flat, layout.rows);
    }
    case 'array':
      return arrayFromHost(layout, host);
    case 'struct':
      return structFromHost(layout, host);
  }
}

/** The name of a field in the host's object. */
export function keyOf(field: FieldLayout): string {
  return field.key ?? field.name;
}

function structFromHost(layout: StructLayout, host: unknown): Fields {
  if (!isObject(host)) throw Misfit.expected(`an object with the fields of ${layout.name}`, host);
  if (layout.fields.some((field) => field.key) && Object.getPrototypeOf(host) === Object.prototype)
    throw Misfit.expected(`an instance of ${layout.name}, which has private fields`, host);
  const read = (field: FieldLayout): Value =>
    under(`.${keyOf(field)}`, () => fromHost(field.layout, host[keyOf(field)]));
  return Object.fromEntries(layout.fields.map((field) => [field.name, read(field)]));
}

function arrayFromHost(layout: ArrayLayout, host: unknown): Value {
  const { keys, element } = layout;
  if (keys) {
    if (!isObject(host)) throw Misfit.expected(`an object with the keys ${keys.map(describe).join(', ')}`, host);
    const stray = Object.keys(host).find((key) => !keys.includes(key));
    if (stray !== undefined) throw new Misfit(`has the key ${describe(stray)}, which its type lacks`);
    return keys.map((key) => under(`.${key}`, () => fromHost(element, host[key])));
  }
  const packed = packing(layout);
  if (!packed) return list(host, layout.length, (part) => fromHost(element, part));
  const numbers = host as NumberArray;
  packedLength(packed, elementOf(host), numbers?.length, host);
  return packed.width === 1 ? numbers.slice() : chunks(numbers, packed.width);
}

/** How many elements a typed array holds, if it fits. */
export function packedLength(
  { scalar, width }: { scalar: Scalar; width: number },
  element: Scalar | undefined,
  numbers: number,
  found: unknown,
): number {
  if (element !== scalar) throw Misfit.expected(withArticle(ARRAY_TYPES[scalar].name), found);
  if (numbers % width !== 0) throw new Misfit(`holds vectors of ${width}, so its length cannot be ${numbers}`);
  return numbers / width;
}

function list(host: unknown, length: number | undefined, read: (part: unknown) => Value): Value[] {
  if (!isList(host) || (length ?? host.length) !== host.length) {
    throw Misfit.expected(length === undefined ? 'an array' : `an array of ${length}`, host);
  }
  const parts: Value[] = [];
  try {
    while (parts.length < host.length) parts.push(read(host[parts.length]));
  } catch (error) {
    if (error instanceof Misfit) error.path = `[${parts.length}]${error.path}`;
    throw error;
  }
  return parts;
}

function chunks(flat: ArrayLike<Value>, width: number): Value[][] {
  const result: Value[][] = [];
  for (let start = 0; start < flat.length; start += width) {
    const chunk: Value[] = [];
    for (let at = start; at < start + width; at++) chunk.push(flat[at]);
    result.push(chunk);
  }
  return result;
}

/** A new host value. */
export function toHost(layout: Layout, value: Value): unknown {
  switch (layout.kind) {
    case 'scalar':
      return layout.keys?.[value as number] ?? value;
    case 'vector':
    case 'matrix':
      return (value as number[][]).flat();
    case 'array': {
      const packed = packing(layout);
      if (packed)
        return ARRAY_TYPES[packed.scalar].from(packed.width === 1 ? (value as number[]) : (value as number[][]).flat());
      const parts = (value as Value[]).map((part) => toHost(layout.element, part));
      return layout.keys ? Object.fromEntries(layout.keys.map((key, at) => [key, parts[at]])) : parts;
    }
    case 'struct': {
      const fields = layout.fields.map((it) => [keyOf(it), toHost(it.layout, (value as Fields)[it.name])]);
      const object = Object.fromEntries(fields) as object;
      return layout.class ? Object.setPrototypeOf(object, layout.class().prototype) : object;
    }
  }
}

/** A host value that shares nothing with `host`. An instance stays one. */
export function copyOf(host: unknown): unknown {
  if (!isObject(host)) return host;
  if (ArrayBuffer.isView(host)) return (host as unknown as NumberArray).slice();
  if (Array.isArray(host)) return host.map(copyOf);
  const fields = Object.entries(host).map(([key, part]) => [key, copyOf(part)]);
  return Object.setPrototypeOf(Object.fromEntries(fields), Object.getPrototypeOf(host));
}

/** Changes `target` to equal `fresh`, a host value of the same shape. Its objects and arrays stay the same ones. */
export function writeBack(target: unknown, fresh: unknown, layout: Layout): void {
  if (target === fresh) return;
  if (ArrayBuffer.isView(target)) return (target as NumberArray).set(fresh as number[]);
  const [into, from] = [target, fresh] as Record<string | number, unknown>[];
  const update = (key: string | number, part: Layout): void => {
    // The host may have put one vector in several places, so a vector is replaced.
    if (part.kind === 'array' || part.kind === 'struct') writeBack(into[key], from[key], part);
    else into[key] = from[key];
  };
  if (layout.kind === 'struct') return layout.fields.forEach((field) => update(keyOf(field), field.layout));
  const element: Layout = layout.kind === 'array' ? layout.element : { kind: 'scalar', scalar: 'f32' };
  for (const key of (layout as ArrayLayout).keys ?? (fresh as unknown[]).keys()) update(key, element);
}

const signatures = new WeakMap<Layout, string>();

/** Equal for two layouts with the same host form and the same bytes. */
export function signature(layout: Layout): string {
  let text = signatures.get(layout);
  if (text === undefined) {
    text = JSON.stringify(layout, (_, part: Layout) =>
      part?.kind === 'struct' ? { size: part.size, fields: part.fields } : part,
    );
    signatures.set(layout, text);
  }
  return text;
}

/** The length of the unsized array that a value is, or ends with. */
export function unsizedLength(layout: Layout, value: Value): number {
  if (layout.kind === 'array') return (value as Value[]).length;
  const last = layout.kind === 'struct' ? layout.fields.at(-1) : undefined;
  return last ? unsizedLength(last.layout, (value as Fields)[last.name]) : 0;
}
