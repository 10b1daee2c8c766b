// `draw`: vertex and fragment entries to a canvas, in the order of the calls.

import { Order, WORDS, withKeys } from './arguments.js';
import type { Canvas, Located } from './call.js';
import type { BufferOf, u32 } from './elements.js';
import { throwUnreported } from './failures.js';
import { ownerInUse } from './owner.js';
import type { Owner } from './owner.js';
import { refuseWhileRecording } from './recording.js';
import type { Resident } from './resident.js';
import { BLENDS, COMPARISONS, TOPOLOGIES, callsOf } from './scene.js';
import type { FixedState, Stroke, VertexBuffer } from './scene.js';
import { checkFormat, programOf } from './shaders.js';
import type { FragmentEntry, VertexEntry } from './shaders.js';
import { Misfit, checking, elements, fromHost, isObject, scalarFromHost, under } from './values.js';

/** One element for each vertex, or for each instance. */
export type Attribute<A> = A | { perInstance: A };

type FullScreen<B> = (canvas: Canvas, bindings: B) => Promise<void>;
/** An entry with nothing to take leaves the other free to take anything. */
type Taken<B> = [B] extends [Record<string, never> | undefined] ? unknown : B;
type Member<Name extends string, T> = unknown extends T ? { [K in Name]?: object } : { [K in Name]: T };

export type Drawing<V = undefined, A = undefined, F = undefined> = {
  /** With none, one triangle covers the canvas. */
  vertex?: VertexEntry<V, A>;
  fragment: FragmentEntry<F> | FullScreen<F>;
  /** How many vertices. By default, as many as `indices` or the shortest attribute has. */
  vertices?: number;
  instances?: number;
  indices?: Uint32Array | Resident<Uint32Array> | BufferOf<u32>;
  topology?: FixedState['topology'];
  /** By default the new colour replaces the old. */
  blend?: FixedState['blend'];
  /** `true` keeps the nearest fragment. */
  depth?: boolean | Partial<NonNullable<FixedState['depth']>>;
  /** A triangle that turns counter-clockwise is a front face. */
  cull?: FixedState['cull'];
  constants?: Record<string, number | boolean>;
} & Member<'bindings', NoInfer<Taken<V> & Taken<F>>> &
  Member<'attributes', NoInfer<Taken<A>>>;

/** In a list, `tsc` cannot hold the bindings against their entries. */
type AnyDrawing = Omit<Drawing<never, never, never>, 'bindings' | 'attributes'> & {
  bindings?: object;
  attributes?: object;
};

export interface DrawOptions {
  /** The colour behind it all: red, green and blue, from 0 to 1. It is black by default. */
  clear?: readonly [number, number, number];
}

const KEYS = 'vertex fragment bindings attributes vertices instances indices topology blend depth cull constants';

/** Draws one frame. The drawings of a list come in order, and share the depth. */
export function draw<V = undefined, A = undefined, F = undefined>(
  canvas: Canvas,
  drawing: Drawing<V, A, F>,
  options?: DrawOptions,
): Promise<void>;
export function draw(canvas: Canvas, drawings: readonly AnyDrawing[], options?: DrawOptions): Promise<void>;
export function draw(canvas: Canvas, given: unknown, options: unknown = {}): Promise<void> {
  refuseWhileRecording('draw()');
  throwUnreported();
  const orders: Order[] = [];
  const scene = checking('draw', () => {
    under('canvas', () => {
      if (!isObject(canvas) || typeof canvas.getContext !== 'function') throw Misfit.expected('a canvas', canvas);
    });
    const { clear = [0, 0, 0] } = under('options', () => withKeys(options, ['clear']));
    const colour = under('clear', () => fromHost({ kind: 'vector', scalar: 'f32', length: 3 }, clear)) as number[];
    const strokes = (Array.isArray(given) ? given : [given]).map((drawing) => strokeOf(drawing, orders));
    if (strokes.length === 0) throw new Misfit('has nothing to draw');
    return { canvas, clear: colour, strokes };
  });
  const owner = checking('draw', () => commonOwner(orders, undefined));
  for (const order of orders) {
    order.commit();
    order.copyInputs();
  }
  const done = owner.perform(orders, async () => {
    for (const order of orders) await order.start();
    const calls = scene.strokes.flatMap(callsOf);
    const { tier } = await owner.choose(calls[0], { canvas, calls });
    return tier.draw!(scene);
  });
  orders.forEach((order) => order.awaitIn(done));
  return done.then(() => {});
}

/** Gives all of `orders` the owner of their resident data, which must be `expected` if that is given. */
export function commonOwner(orders: Order[], expected: Owner | undefined): Owner {
  const owner = expected ?? orders.find((order) => order.owner)?.owner ?? ownerInUse();
  owner.checkOpen();
  for (const order of orders) {
    if ((order.owner ??= owner) !== owner) throw new Misfit('has arguments of another device');
    order.checkTogether();
  }
  return owner;
}

/** Gives each stage the bindings and the constants that it has. No name may be left over. */
export function takeShared(stages: Order[], bindings: unknown, constants: unknown): void {
  const part = (given: unknown, what: string, namesOf: (order: Order) => { name: string }[], order: Order): object => {
    const all = under(what, () => withKeys(given ?? {}, [...new Set(stages.flatMap(namesOf).map((it) => it.name))]));
    return Object.fromEntries(namesOf(order).map(({ name }) => [name, all[name]]));
  };
  for (const order of stages) {
    order.takeBindings(part(bindings, 'bindings', (it) => it.program.plan.parameters, order));
    order.takeOptions({ constants: part(constants, 'constants', (it) => it.program.plan.overrides, order) });
  }
}

function strokeOf(drawing: unknown, orders: Order[]): Stroke {
  const given = under('drawing', () => withKeys(drawing, KEYS.split(' ')));
  const vertex = given.vertex === undefined ? undefined : orderOf('vertex', given.vertex);
  const fragment = orderOf('fragment', given.fragment);
  const stages = vertex ? [vertex, fragment] : [fragment];
  checkLink(vertex, fragment);
  orders.push(...stages);
  takeShared(stages, given.bindings, given.constants);

  const inputs = vertex?.program.io?.inputs ?? [];
  const attributes = under('attributes', () =>
    withKeys(
      given.attributes ?? {},
      inputs.map((it) => it.name),
    ),
  );
  const buffers = inputs.map((input) => bufferOf(stages[0], input, attributes[input.name]));
  const indices = given.indices === undefined ? undefined : stages[0].takeArray('indices', WORDS, given.indices);
  const shortest = (isPerInstance: boolean): number | undefined => {
    const lengths = buffers.filter((it) => it.isPerInstance === isPerInstance).map((it) => it.length);
    return lengths.length > 0 ? Math.min(...lengths) : undefined;
  };
  const most = indices?.length ?? shortest(false);
  const count = countOf('vertices', given.vertices ?? most ?? (vertex ? undefined : 3), most);
  const instances = countOf('instances', given.instances ?? shortest(true) ?? 1, shortest(true));
  return { vertex: vertex?.call, fragment: fragment.call, buffers, indices, count, instances, state: stateOf(given) };
}

function orderOf(stage: 'vertex' | 'fragment', given: unknown): Order {
  const program = programOf(given);
  return under(stage, () => {
    if (program?.plan.kind !== stage) throw Misfit.expected(`a ${stage} entry of a shader`, given);
    checkFormat(program);
    return new Order(program);
  });
}

function checkLink(vertex: Order | undefined, fragment: Order): void {
  const given = vertex?.program.io?.outputs ?? [];
  const missing = fragment.program.io?.inputs.find(({ location }) => given.every((it) => it.location !== location));
  if (missing) throw new Misfit(`needs a \`vertex\` that gives \`${missing.name}\`, at location ${missing.location}`);
}

function bufferOf(order: Order, input: Located, given: unknown): VertexBuffer & { length: number } {
  const isPerInstance = isObject(given) && 'perInstance' in given;
  const data = order.takeArray(input.name, input.layout, isPerInstance ? given.perInstance : given);
  return {
    data,
    length: data.length,
    stride: input.layout.stride,
    isPerInstance,
    attributes: [{ ...input, offset: 0 }],
  };
}

function countOf(name: string, given: unknown, most = Infinity): number {
  return under(name, () => {
    const count = scalarFromHost('u32', given) as number;
    if (count > most) throw new Misfit(`is ${count}, but an array has only ${elements(most)}`);
    return count;
  });
}

function oneOf<T extends string>(name: string, words: readonly T[], given: unknown): T {
  return words[under(name, () => fromHost({ kind: 'scalar', scalar: 'u32', keys: [...words] }, given)) as number];
}

function stateOf({ topology = 'triangle-list', cull = 'none', blend, depth }: Record<string, unknown>): FixedState {
  const { compare = 'less', write = true } = under('depth', () =>
    withKeys(!depth || depth === true ? {} : depth, ['compare', 'write']),
  );
  return {
    topology: oneOf('topology', TOPOLOGIES, topology),
    cull: oneOf('cull', ['none', 'front', 'back'], cull),
    blend: blend === undefined ? undefined : oneOf('blend', Object.keys(BLENDS) as (keyof typeof BLENDS)[], blend),
    depth: depth ? { compare: oneOf('depth.compare', COMPARISONS, compare), write: write === true } : undefined,
  };
}
