// What a call gives back: a promise of plain data, or at once the buffers that will hold its result.

import type { Order } from './arguments.js';
import { Buffer } from './buffer.js';
import { Values } from './call.js';
import type { BufferArgument, ResultPart } from './call.js';
import type { Place } from './cells.js';
import { flatten } from './flat.js';
import type { ArrayLayout, Layout, Output } from './plan.js';
import { Rows } from './rows.js';
import { Store } from './store.js';
import type { Outcome } from './tier.js';
import { Misfit, isObject, keyOf, packing, toHost } from './values.js';
import type { NumberArray, Value } from './values.js';

export interface Result {
  /** Present if the call does not give a promise. */
  now?: { value: unknown };
  later(outcome: Outcome): unknown;
}

const NOTHING = (): undefined => undefined;

/** Adds to `order` the arrays that the call makes. Throws a `Misfit`. */
export function resultOf(order: Order, given: unknown[]): Result {
  const { plan, result } = order.program;
  const givesBuffers = order.takesBuffers && order.outputs.length === 0 && !order.call.canvas;
  switch (plan.output?.kind) {
    case 'parameter': {
      const argument = given[plan.output.parameter];
      const value = isObject(argument) && 'array' in argument ? argument.array : argument;
      return { now: givesBuffers ? { value } : undefined, later: () => value };
    }
    case 'made':
      return made(order, plan.output, given, givesBuffers);
    case 'grown':
      if (givesBuffers)
        throw new Misfit('grows the array that it returns, so it cannot give a Buffer; pass plain arrays');
      return grown(order, plan.output);
  }
  if (!result) return { now: givesBuffers || order.onlyQueues ? { value: undefined } : undefined, later: NOTHING };
  if (!givesBuffers) return { later: (outcome) => toHost(result, outcome.result as Value) };
  order.call.results = [];
  return { now: { value: buffersFor(order, { path: [], offset: 0, layout: result }) }, later: NOTHING };
}

function buffersFor(order: Order, { path, offset, layout }: Place): unknown {
  const part = (step: string | number, at: number, inner: Layout): unknown =>
    buffersFor(order, { path: [...path, step], offset: offset + at, layout: inner });
  if (layout.kind === 'struct')
    return Object.fromEntries(layout.fields.map((it) => [keyOf(it), part(it.name, it.offset, it.layout)]));
  if (layout.kind === 'array' && layout.keys)
    return Object.fromEntries(layout.keys.map((key, at) => [key, part(at, at * layout.stride, layout.element)]));
  const isList = layout.kind === 'array';
  const rows = isList ? new Rows(layout.element, layout.stride) : new Rows(layout);
  const buffer = new Buffer(order.owner!, rows, isList ? layout.length! : 1);
  order.hold(buffer, '', true);
  const array: BufferArgument = {
    kind: 'buffer',
    store: buffer.store,
    layout: rows.list,
    length: buffer.length * rows.width,
  };
  order.call.results!.push({ path, offset, layout, rows, array } satisfies ResultPart);
  return buffer;
}

function arrayLayout(order: Order, position: number): ArrayLayout {
  return (order.program.plan.parameters[position] as { layout: ArrayLayout }).layout;
}

/** Has the call read the array at `position` back, and gives what then holds it. */
function fetched(order: Order, position: number, store: Store, length: number): { data?: unknown } {
  const holder: { data?: unknown } = {};
  order.addTemporary(position, { kind: 'buffer', store, layout: arrayLayout(order, position), length });
  order.outputs.push({
    name: 'the result',
    target: holder,
    deliver: async () => void (holder.data = await store.onHost(false)),
  });
  return holder;
}

function grown(order: Order, { parameter, isOneObject }: Output & { kind: 'grown' }): Result {
  const result = fetched(order, parameter, new Store(toHost(arrayLayout(order, parameter), [])), 0);
  return { later: () => (isOneObject ? (result.data as unknown[]).fill((result.data as unknown[])[0]) : result.data) };
}

function made(order: Order, output: Output & { kind: 'made' }, given: unknown[], givesBuffers: boolean): Result {
  const { name, parameters } = order.program.plan;
  const held = output.start.inputs.find((input) => order.heldValues.has(input));
  if (held) throw new Misfit(`makes an array from \`${held}\`, so that cannot be a Buffer or a Uniform`);
  const values = new Values(order.call);
  values.callHost(output.start);
  const [length, fill] = [values.number(output.start.outputs[0]), values.value(output.start.outputs[1])];
  if (length !== length >>> 0 || (givesBuffers && length === 0))
    throw new RangeError(`${name}: cannot make ${givesBuffers ? 'a Buffer' : 'an array'} of length ${length}`);

  const layout = arrayLayout(order, output.parameter);
  const { scalar, width = 1 } = packing(layout) ?? {};
  const rows = scalar ? Rows.of(scalar) : new Rows(layout.element, layout.stride);
  const data = filled(rows, length * width, fill);
  if (givesBuffers) {
    if (output.marks !== undefined)
      throw new Misfit('fills its result with one object that some elements keep, so it cannot give a Buffer');
    if (layout.element.kind === 'struct' && !layout.element.class)
      throw new Misfit(`returns an array of ${layout.element.name}, which must be an exported class for a Buffer`);
    const buffer = new Buffer(order.owner!, rows, length * width, { data });
    order.hold(buffer, '', true);
    order.call.args[output.parameter] = { kind: 'buffer', store: buffer.store, layout, length };
    return { now: { value: buffer }, later: NOTHING };
  }

  const storeOf = (of: Rows, count: number, start?: unknown): Store =>
    new Store(start, start ? undefined : () => of.zeros(count));
  const result = fetched(order, output.parameter, storeOf(rows, length * width, data), length);
  if (output.marks === undefined) return { later: () => result.data };
  const marks = fetched(order, output.marks, storeOf(Rows.of('u32'), length), length);
  const [first, ...fields] = output.fillPath ?? [];
  const argument = given[parameters.findIndex((it) => it.name === first)];
  const own = fields.reduce((whole, field) => (whole as Record<string, unknown> | undefined)?.[field], argument);
  const shared = own ?? toHost(layout.element, fill);
  return { later: () => (result.data as unknown[]).map((it, at) => ((marks.data as Uint32Array)[at] ? it : shared)) };
}

/** The data of `count` entries that repeat `fill`, or `undefined` for zeros. */
function filled(rows: Rows, count: number, fill: Value): unknown {
  const numbers = flatten(fill);
  if (numbers.every((number) => Object.is(number, 0))) return undefined;
  if (!rows.scalar) return rows.fromValues(Array<Value>(count).fill(fill));
  const data = rows.zeros(count) as NumberArray;
  for (let at = 0; at < count; at++) data[at] = numbers[at % numbers.length];
  return data;
}
