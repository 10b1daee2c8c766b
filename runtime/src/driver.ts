// Interprets the steps of a plan, over any device that has buffers and can dispatch.

import { byteLength, decode, encode, runsOf, unpack } from './bytes.js';
import { Values } from './call.js';
import type { Argument, BufferArgument, Call, Constants, Triple } from './call.js';
import { CONSOLE_BYTES, printRecords } from './console.js';
import { bufferOf } from './copies.js';
import { MAX_ITERATIONS, MAX_WORKGROUPS } from './plan.js';
import type {
  Dispatch,
  EntryLayout,
  GpuPlan,
  Layout,
  Logged,
  Parameter,
  Resource,
  Space,
  Step,
  Tuned,
} from './plan.js';
import { mustFit, overflow } from './pushes.js';
import { resourceOutOfRange } from './range.js';
import { keepResult } from './sources.js';
import { firstFailure } from './tier.js';
import type { Outcome } from './tier.js';
import type { Collection, Value } from './values.js';

/** A device, with its buffers `B`, its textures and samplers `H`, and its passes `P`. It works in the order asked. */
export interface Backend<B, H, P> {
  /** The size of an argument's buffer, from which a shader gets `length` when it measures the unsized array. */
  bufferSize(layout: Layout, length: number): number;
  /** What `bytes` does not cover is zero. */
  createBuffer(size: number, bytes: Uint8Array | undefined, space: Space): B;
  /** Changes some bytes, after the work that was asked before. */
  write?(buffer: B, offset: number, bytes: Uint8Array): void;
  copy(from: B, fromOffset: number, to: B, toOffset: number, size: number): void;
  /** The first `size` bytes. */
  read(buffer: B, size: number): Promise<ArrayBuffer>;
  /** As `read`, but it does not hasten the submission of the work before it. */
  readLater(buffer: B, size: number): Promise<ArrayBuffer>;
  destroy(buffer: B): void;
  /** Lets the device start on what was asked so far. */
  submit?(): unknown;
  /** Whether the device can run a tuned pass, and gains by it if it `pays` at the sizes of the call. */
  takes?(tuned: Tuned<P>, pays: boolean): boolean;
  /** A uniform of a plan that repeats. It lasts for this call, and costs less than a buffer. */
  stepUniform?(bytes: Uint8Array): H;
  /** A texture or a sampler; with no argument, the guard of `f64`. It need only last for this call. */
  handle(argument: Argument | undefined, writes: boolean): H | Promise<H>;
  /** `workgroups` may be a buffer that holds the three counts. `constants` goes by the names in the shader. */
  dispatch(pass: P, resources: (B | H)[], workgroups: Triple | B, constants: Constants): void | Promise<void>;
}

/** A long time loop is sent in parts of this many dispatches, so that its buffers are freed and the GPU works meanwhile. */
const MOST_WAITING = 2048;

/** The extents of a dispatch of at least `workgroups`. */
export function grid(workgroups: number): Triple {
  const rows = Math.ceil(workgroups / MAX_WORKGROUPS);
  return [Math.ceil(workgroups / rows), rows, 1];
}

/** The overrides that the shader declares, by their names there. */
export function shaderConstants({ program, constants }: Call): Constants {
  return Object.fromEntries(program.plan.overrides.flatMap(({ name, id }) => (id ? [[id, constants[name]]] : [])));
}

/** The tuned pass that takes the place of `step` in this call, if any. */
export function tunedFor<P>(
  backend: Pick<Backend<never, never, P>, 'takes'>,
  plan: GpuPlan<P>,
  step: Step,
  values: Values,
): Tuned<P> | undefined {
  const isSet = (name: string): boolean => values.number(name) !== 0;
  return plan.tuned?.find(
    (it) =>
      plan.steps[it.step] === step &&
      (it.workgroups ?? []).every(isSet) &&
      backend.takes?.(it, !it.pays || isSet(it.pays)),
  );
}

/** Runs a whole plan. It leaves `submissions` at 0. */
export async function runPlan<B, H, P>(backend: Backend<B, H, P>, call: Call, plan: GpuPlan<P>): Promise<Outcome> {
  const run = new PlanRun(backend, call, plan);
  try {
    return await run.finish(plan.steps);
  } finally {
    run.release();
  }
}

/** One call on its way through a plan. */
export class PlanRun<B, H, P> {
  readonly values: Values;
  readonly #resources = new Map<number, B | H>();
  /** What each buffer of values holds, and the size of each scratch buffer. */
  readonly #contents = new Map<number, Uint8Array | number>();
  /** The resources that were made or checked since the last repeat. */
  readonly #current = new Set<number>();
  readonly #temporaries = new Set<B>();
  readonly #shapes: Triple[] = [];
  #submitted = 0;
  /** Resolves when the `console` calls so far are printed, with the error if they could not be read. */
  #printed: Promise<unknown> | undefined;

  constructor(
    readonly backend: Backend<B, H, P>,
    readonly call: Call,
    readonly plan: GpuPlan<P>,
  ) {
    this.values = new Values(call);
  }

  /** Runs the steps that are left. */
  async finish(steps: Step[]): Promise<Outcome> {
    await this.#moveCounts('in');
    const kept = this.call.results && this.plan.kept;
    const end = steps.length - (kept ? this.plan.steps.length - kept.step : 0);
    for (let next = 0; next < end;) next += await this.step(steps[next]);
    if (kept) await this.#keep(kept);
    await this.#moveCounts('out');
    await this.#fetchGrown();
    const result = kept || this.plan.result === undefined ? undefined : this.values.value(this.plan.result);
    keepResult(this.call, result);
    const failure = firstFailure([...(await this.#overflows()), this.#printed]);
    return { result, dispatches: this.#shapes.length, submissions: 0, workgroupShapes: this.#shapes, failure };
  }

  release(): void {
    this.#temporaries.forEach((buffer) => this.backend.destroy(buffer));
    this.#temporaries.clear();
  }

  /** Gives how far from this step the next one stands. */
  async step(step: Step): Promise<number> {
    switch (step.op) {
      case 'host':
        this.values.callHost(step);
        return 1;
      case 'dispatch': {
        const tuned = tunedFor(this.backend, this.plan, step, this.values);
        const workgroups = tuned?.workgroups?.map((name) => this.values.number(name)) as Triple | undefined;
        const pass = tuned?.pass ?? this.plan.passes[step.pass];
        await this.dispatch(step, pass, () => this.resources((tuned ?? step).resources), workgroups);
        return 1;
      }
      case 'skip':
        return step.unless && this.values.number(step.unless) !== 0 ? 1 : 1 + step.count;
      case 'repeat':
        this.#current.clear();
        if (this.#shapes.length - this.#submitted >= MOST_WAITING) {
          this.#submitted = this.#shapes.length;
          void this.backend.submit?.();
        }
        return -step.count;
      case 'download': {
        const view = await this.#download(step.resource, step.size);
        step.fields.forEach((field) => this.values.set(field.value, decode(field.layout, view, field.offset)));
        return 1;
      }
      case 'grow':
        await this.#grow(step.parameter, this.values.number(step.length));
        return 1;
      case 'collect':
        await this.#collect(step);
        return 1;
    }
  }

  /** Dispatches `pass` with the `given` workgroups or those of `step`, unless there are none. */
  async dispatch(step: Dispatch, pass: P, resources: () => Promise<(B | H)[]>, given?: Triple): Promise<void> {
    const workgroups = given ?? (await this.#workgroups(step.workgroups));
    if (Array.isArray(workgroups) && workgroups.includes(0)) return;
    await this.backend.dispatch(pass, await resources(), workgroups, shaderConstants(this.call));
    void this.readConsole(pass);
    const sizes = (pass as { workgroupSize?: (number | string)[] }).workgroupSize ?? [1, 1, 1];
    this.#shapes.push(sizes.map((size) => Number(this.call.constants[size] ?? size)) as Triple);
  }

  /** Prints what the pass that was just recorded will log. Gives the error if that fails. */
  readConsole(pass: P): Promise<unknown> | undefined {
    const calls = (pass as { console?: Logged[] }).console;
    if (!calls) return undefined;
    const index = this.plan.resources.findIndex((resource) => resource.kind === 'console');
    const buffer = this.#resources.get(index) as B;
    const records = this.backend.readLater(buffer, CONSOLE_BYTES);
    this.#forget(index);
    const print = ([, bytes]: [unknown, ArrayBuffer]): void => printRecords(this.call.program.plan.name, calls, bytes);
    return (this.#printed = Promise.all([this.#printed, records]).then(print, (error: unknown) => error));
  }

  async resources(indexes: number[]): Promise<(B | H)[]> {
    const resources: (B | H)[] = [];
    for (const index of indexes) resources.push(await this.resource(index));
    return resources;
  }

  async resource(index: number): Promise<B | H> {
    let resource = this.#resources.get(index);
    const hasChanged = !this.#current.has(index) && this.#noteContents(index);
    this.#current.add(index);
    if (resource === undefined || hasChanged) {
      this.#forget(index);
      this.#resources.set(index, (resource = await this.#make(this.plan.resources[index], index)));
    }
    return resource;
  }

  #forget(index: number): void {
    const buffer = this.#resources.get(index) as B;
    if (this.#temporaries.delete(buffer)) this.backend.destroy(buffer);
    this.#resources.delete(index);
  }

  /** The array that holds a value which only the device knows. */
  #sourceOf(value: string): BufferArgument | undefined {
    if (this.values.has(value)) return undefined;
    const argument = this.call.args[this.call.program.plan.parameters.findIndex((it) => it.name === value)];
    return argument?.kind === 'source' ? argument.array : undefined;
  }

  /** Notes what a resource must hold by now, and tells whether the one from before will not do. */
  #noteContents(index: number): boolean {
    const [resource, before] = [this.plan.resources[index], this.#contents.get(index)];
    if (resource.kind === 'scratch') {
      const size = resource.stride * Math.max(resource.length ? this.values.number(resource.length) : 1, 1);
      if (typeof before === 'number' && size <= before) return false;
      this.#contents.set(index, size);
      return true;
    }
    if (resource.kind !== 'values') return false;
    const bytes = new Uint8Array(resource.size);
    const view = new DataView(bytes.buffer);
    for (const { value, layout, offset } of resource.fields)
      if (!this.#sourceOf(value)) encode(layout, this.values.value(value), view, offset);
    this.#contents.set(index, bytes);
    return typeof before !== 'object' || before.some((byte, at) => byte !== bytes[at]);
  }

  async #make(resource: Resource, index: number): Promise<B | H> {
    const reason = await resourceOutOfRange(this.call, this.values, resource);
    if (reason) throw new RangeError(`${this.call.program.plan.name}: ${reason}`);
    switch (resource.kind) {
      case 'argument': {
        const parameter = this.call.program.plan.parameters[resource.parameter];
        const argument = this.call.args[resource.parameter];
        if (argument.kind === 'buffer' && resource.parameter === this.#grown)
          return this.#temporary(byteLength(argument.layout, 0));
        if (argument.kind === 'buffer') return bufferOf(this.backend, argument, parameter.written);
        if (argument.kind !== 'value' || parameter.kind !== 'binding')
          return this.backend.handle(argument, parameter.written);
        const bytes = new Uint8Array(parameter.size);
        encode(parameter.layout, argument.value, new DataView(bytes.buffer), 0);
        if (argument.copy && this.backend.write) return argument.copy.bufferWith(this.backend, bytes);
        return this.#temporary(parameter.size, bytes, 'uniform');
      }
      case 'values': {
        const bytes = this.#contents.get(index) as Uint8Array;
        const isRepeated = resource.space === 'uniform' && this.plan.steps.some((step) => step.op === 'repeat');
        if (isRepeated && this.backend.stepUniform) return this.backend.stepUniform(bytes);
        const buffer = this.#temporary(resource.size, bytes, resource.space);
        for (const { value, layout, offset } of resource.fields) {
          const source = this.#sourceOf(value);
          if (source)
            this.backend.copy(await bufferOf(this.backend, source, false), 0, buffer, offset, byteLength(layout, 0));
        }
        return buffer;
      }
      case 'console':
        return this.#temporary(CONSOLE_BYTES);
      case 'scratch':
        return this.#temporary(this.#contents.get(index) as number);
      case 'lookup':
        return this.#lookup(resource.parameter, resource.entry);
      case 'guard':
        return this.backend.handle(undefined, false);
    }
  }

  #temporary(size: number, bytes?: Uint8Array, space: Space = 'storage'): B {
    const buffer = this.backend.createBuffer(size, bytes, space);
    this.#temporaries.add(buffer);
    return buffer;
  }

  #filled(size: number, space: Space, fill: (view: DataView) => void): B {
    const bytes = new Uint8Array(size);
    fill(new DataView(bytes.buffer));
    return this.#temporary(size, bytes, space);
  }

  async #download(resource: number, size: number): Promise<DataView> {
    return new DataView(await this.backend.read((await this.resource(resource)) as B, size));
  }

  async #workgroups(workgroups: Dispatch['workgroups']): Promise<Triple | B> {
    switch (workgroups.kind) {
      case 'one':
        return [1, 1, 1];
      case 'count': {
        const count = this.values.number(workgroups.count);
        if (count > MAX_ITERATIONS)
          throw new RangeError(`${this.call.program.plan.name}: a loop of ${count} iterations is too long for a GPU`);
        return count === 0 ? [0, 1, 1] : grid(Math.ceil(count / workgroups.per));
      }
      case 'indirect':
        return (await this.resource(workgroups.resource)) as B;
      case 'caller': {
        const given = this.call.workgroups ?? [1, 1, 1];
        if (Array.isArray(given)) return given;
        // The entry may write the array that holds its counts, and one buffer cannot do both.
        const counts = this.#temporary(12);
        this.backend.copy(await bufferOf(this.backend, given.array, false), 4 * given.index, counts, 0, 12);
        return counts;
      }
    }
  }

  /** Computes the result on the device, and copies its parts to the caller's buffers. */
  async #keep({ pass, resources, resource }: NonNullable<GpuPlan<P>['kept']>): Promise<void> {
    const step: Dispatch = { op: 'dispatch', pass: 0, resources, workgroups: { kind: 'one' } };
    await this.dispatch(step, pass, () => this.resources(resources));
    const result = (await this.resource(resource)) as B;
    for (const { offset, layout, rows, array } of this.call.results ?? []) {
      const target = await bufferOf(this.backend, array, true);
      let end = 0;
      for (const [start, size] of rows.scalar ? runsOf(layout) : [[0, byteLength(layout, 0)]]) {
        this.backend.copy(result, offset + start, target, end, size);
        end += size;
      }
    }
  }

  /** The position of the array that the function grows. Its buffer is the run's own. */
  get #grown(): number | undefined {
    const { output } = this.call.program.plan;
    return output?.kind === 'grown' ? output.parameter : undefined;
  }

  #resourceOf(parameter: number): number {
    return this.plan.resources.findIndex((it) => it.kind === 'argument' && it.parameter === parameter);
  }

  async #grow(position: number, length: number): Promise<void> {
    const { layout, length: room } = this.call.program.plan.parameters[position] as Parameter & { kind: 'array' };
    const [index, before] = [this.#resourceOf(position), this.values.number(room)];
    if (index < 0 || length <= before) return;
    const larger = this.#temporary(byteLength(layout, length));
    if (before > 0) this.backend.copy((await this.resource(index)) as B, 0, larger, 0, byteLength(layout, before));
    this.#forget(index);
    this.#resources.set(index, larger);
    this.values.set(room, length);
  }

  /** Reads back what was pushed to the grown array, and none of its room beyond that. */
  async #fetchGrown(): Promise<void> {
    const position = this.#grown;
    if (position === undefined) return;
    const { pushed } = this.call.program.plan.parameters[position] as Parameter & { kind: 'array' };
    const { store, layout } = this.call.args[position] as BufferArgument;
    const length = pushed && (await this.#download(pushed.resource, pushed.offset + 4)).getUint32(pushed.offset, true);
    if (!length) return;
    const { buffer } = await this.#download(this.#resourceOf(position), byteLength(layout, length));
    store.replace(unpack(layout, buffer as ArrayBuffer, length));
  }

  /** Copies the lengths of pushed arrays between the caller's words and the plan's. */
  async #moveCounts(direction: 'in' | 'out'): Promise<void> {
    for (const [position, parameter] of this.call.program.plan.parameters.entries()) {
      const argument = this.call.args[position];
      if (parameter.kind !== 'array' || !parameter.pushed || argument.kind !== 'buffer' || !argument.count) continue;
      const theirs = [await bufferOf(this.backend, argument.count.array, true), 4 * argument.count.index] as const;
      const ours = [(await this.resource(parameter.pushed.resource)) as B, parameter.pushed.offset] as const;
      if (direction === 'in') this.backend.copy(...theirs, ...ours, 4);
      else this.backend.copy(...ours, ...theirs, 4);
    }
  }

  /** The error of each pushed array that must hold all its elements. Nothing waits for them, so a call can queue. */
  async #overflows(): Promise<Promise<unknown>[]> {
    const failures: Promise<unknown>[] = [];
    for (const [position, parameter] of this.call.program.plan.parameters.entries()) {
      if (parameter.kind !== 'array' || !parameter.pushed || !mustFit(this.call, position)) continue;
      const { resource, offset } = parameter.pushed;
      const judge = (state: ArrayBuffer): unknown =>
        overflow(this.call, position, new DataView(state).getUint32(offset, true));
      const state = this.backend.readLater((await this.resource(resource)) as B, offset + 4);
      failures.push(state.then(judge, (error: unknown) => error));
    }
    return failures;
  }

  #collection(position: number): [Parameter & { kind: 'collection' }, Collection] {
    const parameter = this.call.program.plan.parameters[position] as Parameter & { kind: 'collection' };
    return [parameter, this.values.value(parameter.value) as Collection];
  }

  #lookup(position: number, { stride, valueOffset }: EntryLayout): B {
    const [{ key, valueLayout }, entries] = this.#collection(position);
    const scratch = new DataView(new ArrayBuffer(4));
    const wordOf = (value: number): number => {
      encode(key, value, scratch, 0);
      return Number.isNaN(value) ? 0x7fc0_0000 : scratch.getUint32(0, true);
    };
    const sorted = Array.from(entries.entries(), ([it, value]): [number, Value] => [wordOf(it), value]).sort(
      (a, b) => a[0] - b[0],
    );
    return this.#filled(stride * Math.max(sorted.length, 1), 'storage', (view) =>
      sorted.forEach(([word, value], at) => {
        view.setUint32(at * stride, word, true);
        if (valueLayout) encode(valueLayout, value, view, at * stride + (valueOffset ?? 0));
      }),
    );
  }

  async #collect(step: Step & { op: 'collect' }): Promise<void> {
    const [{ key, valueLayout, size }, entries] = this.#collection(step.parameter);
    const { stride, valueOffset = 0 } = step.entry;
    const end = this.values.number(step.count) * stride;
    if (end === 0) return;
    const view = await this.#download(step.resource, end);
    for (let at = 0; at < end; at += stride) {
      const added = decode(key, view, at) as number;
      if (entries instanceof Set) entries.add(added);
      else if (valueLayout) entries.set(added, decode(valueLayout, view, at + valueOffset));
    }
    this.values.set(size, entries.size);
  }
}
