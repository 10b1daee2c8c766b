// Checks what a host passes, before anything runs.

import { refuseAliases } from './aliases.js';
import type { Passed } from './aliases.js';
import { Buffer } from './buffer.js';
import type {
  Argument,
  BufferArgument,
  Call,
  Canvas,
  Constants,
  Program,
  TextureArgument,
  Triple,
  Words,
} from './call.js';
import { zeroOf } from './flat.js';
import type { Held } from './held.js';
import type { Owner } from './owner.js';
import type { ArrayLayout, Layout, Parameter } from './plan.js';
import { RenderTexture } from './programs/texture.js';
import { recording } from './recording.js';
import { Resident, Texture } from './resident.js';
import { checkSizes } from './sizes.js';
import { isNeededOnHost, loadSources } from './sources.js';
import { Store } from './store.js';
import { UniformState } from './uniform.js';
import {
  ARRAY_TYPES,
  Misfit,
  checking,
  describe,
  elementOf,
  elements,
  fromHost,
  isObject,
  packedLength,
  packing,
  scalarFromHost,
  signature,
  toHost,
  under,
  unsizedLength,
  withoutKeys,
  writeBack,
} from './values.js';
import type { Collection, NumberArray, Value } from './values.js';
import { interfaceOf } from './webgpu/types.js';

export const WORDS: ArrayLayout = { kind: 'array', element: { kind: 'scalar', scalar: 'u32' }, stride: 4 };

/** For each plain array or collection that a call has yet to write, the last such call. */
const pendingWrites = new WeakMap<object, Promise<unknown>>();

/** A call, with what its owner must do around it. Its methods throw a `Misfit`. */
export class Order {
  readonly call: Call;
  /** That of the resident arguments. */
  owner: Owner | undefined;
  readonly residents = new Map<Held, { name: string; writes: boolean }>();
  /** Whether it takes a `Buffer` or a `Uniform`, and the parameters that got their value from one. */
  takesBuffers = false;
  readonly heldValues = new Set<string>();
  /** The plain arrays and collections that the call writes, with the way to write each. */
  readonly outputs: { name: string; target: object; deliver: () => Promise<void> | void }[] = [];
  /** Arguments that an earlier call has yet to write are read again when this one starts. */
  readonly #late: (() => Promise<void>)[] = [];
  readonly #temporaries: Store[] = [];
  /** Those that hold the caller's own array, which the call only reads. */
  readonly #borrowed: Store[] = [];
  readonly #passed: Passed[] = [];
  /** Where the lengths of pushed arrays go. */
  readonly #counts: (Words & { name: string })[] = [];
  #hasLateSize = false;
  /** Each `Buffer`, with the layout that the call takes it as. */
  readonly #buffers = new Map<Buffer, Layout>();
  /** The binding that uses the buffer of each `Uniform`. */
  readonly #uniforms = new Map<UniformState, Argument & { kind: 'value' }>();
  /** That of the parameter that is being taken. */
  #position = 0;

  constructor(readonly program: Program) {
    const { overrides } = program.plan;
    const constants = overrides.map((it) => [it.name, it.scalar === 'bool' ? it.default !== 0 : it.default]);
    this.call = { program, args: [], constants: Object.fromEntries(constants) as Constants };
  }

  /** Whether nothing comes back to the caller, but for what lands in resident data. */
  get onlyQueues(): boolean {
    return !this.program.result && this.outputs.length === 0 && [...this.residents.values()].some((it) => it.writes);
  }

  get hasBindings(): boolean {
    return this.#firstBinding < this.program.plan.parameters.length;
  }

  /** Whether it cannot be planned before the calls in front of it have run. */
  get waitsForValues(): boolean {
    return this.call.args.some((_, position) => isNeededOnHost(this.call, position));
  }

  /** The arrays that the call makes stand between its own parameters and the bindings. */
  get #firstBinding(): number {
    const { plan, arity } = this.program;
    const last = plan.output?.kind === 'made' ? plan.output.marks : undefined;
    return Math.max(arity, (last ?? plan.output?.parameter ?? -1) + 1);
  }

  /** Whether its arguments are values and arrays that the host holds now. */
  get isPlain(): boolean {
    const { args, canvas } = this.call;
    const isHeld = this.residents.size === 0 && this.#late.length === 0;
    return isHeld && !canvas && args.every((it) => it.kind === 'value' || it.kind === 'buffer');
  }

  /** For a call that waits: its caller may change what it only reads. */
  copyInputs(): void {
    for (const store of this.#borrowed) store.replace((store.data as NumberArray).slice());
  }

  takeArguments(given: unknown[]): void {
    const { plan, arity, defaults } = this.program;
    plan.parameters.slice(0, arity).forEach((_, position) => {
      const omitted = given[position] === undefined ? defaults?.[position] : undefined;
      if (omitted) this.call.args[position] = { kind: 'value', value: omitted() };
      else this.#take(position, given[position]);
    });
  }

  takeBindings(given: unknown): void {
    const parameters = this.program.plan.parameters.slice(this.#firstBinding);
    const bindings = under('bindings', () =>
      withKeys(
        given,
        parameters.map((it) => it.name),
      ),
    );
    parameters.forEach(({ name }, at) => this.#take(this.#firstBinding + at, bindings[name]));
  }

  takeWorkgroups(given: unknown): void {
    this.call.workgroups = under('workgroups', () => {
      if (isObject(given) && 'indirect' in given) return this.#words(given, 'indirect', 3, false);
      if (typeof given === 'number') return [scalarFromHost('u32', given), 1, 1] as Triple;
      if (!Array.isArray(given) || given.length < 1 || given.length > 3) {
        throw Misfit.expected('a number, an array of 1 to 3, or { indirect }', given);
      }
      return fromHost({ kind: 'vector', scalar: 'u32', length: 3 }, [given[0], given[1] ?? 1, given[2] ?? 1]) as Triple;
    });
  }

  takeOptions(given: unknown): void {
    const { overrides } = this.program.plan;
    const options = under('options', () => withKeys(given ?? {}, ['constants']));
    const constants = under('constants', () =>
      withKeys(
        options.constants ?? {},
        overrides.map((it) => it.name),
      ),
    );
    for (const { name, scalar, isExtent } of overrides.filter((it) => constants[it.name] !== undefined)) {
      this.call.constants[name] = under(`constants.${name}`, () => {
        const value = scalarFromHost(scalar, constants[name]);
        if (!Number.isFinite(Number(value))) throw Misfit.expected(`a finite ${scalar}`, constants[name]);
        if (isExtent && Number(value) < 1) throw Misfit.expected('at least 1, since it is a size', value);
        return value;
      });
    }
  }

  takeCanvas(given: unknown): void {
    this.call.canvas = under('canvas', () => {
      if (!isObject(given) || typeof given.getContext !== 'function') throw Misfit.expected('a canvas', given);
      return given as unknown as Canvas;
    });
  }

  /** For an array that the call makes. */
  addTemporary(position: number, argument: BufferArgument): void {
    this.call.args[position] = argument;
    this.#temporaries.push(argument.store);
  }

  /** The last checks, which need all the arguments. */
  checkTogether(): void {
    const { call, program } = this;
    const isUnknown = (name: string): boolean =>
      call.args.some((it, at) => it.kind === 'source' && program.plan.parameters[at].name === name);
    this.#hasLateSize ||= program.plan.checks?.call.inputs.some(isUnknown) ?? false;
    if (!this.#hasLateSize) checkSizes(call);
    refuseAliases(program.plan.parameters, this.#passed);
  }

  /** For when every check has passed: the changes of the host go before the call. Gives its owner. */
  commit(isRecorded = recording.current !== undefined): Owner {
    const owner = this.owner!;
    for (const [buffer, layout] of this.#buffers) buffer.lend(owner, layout);
    // Calls that share a dispatch or a pass may have seen different values.
    if (!isRecorded) for (const [uniform, argument] of this.#uniforms) argument.copy = uniform.copyFor(owner);
    return owner;
  }

  /** Tells each `Buffer` that the call writes. */
  awaitIn(done: Promise<unknown>): void {
    for (const [held, { writes }] of this.residents) if (writes && held instanceof Buffer) held.awaitCall(done);
  }

  /** Makes later calls wait for `done` before they read what this one writes. */
  announce(done: Promise<unknown>): void {
    for (const { target } of this.outputs) {
      const key = memoryOf(target);
      const forget = (): void => void (pendingWrites.get(key) === settled && pendingWrites.delete(key));
      const settled: Promise<void> = done.then(forget, forget);
      pendingWrites.set(key, settled);
    }
  }

  async start(): Promise<void> {
    for (const readAgain of this.#late) await readAgain();
    await loadSources(this.call, isNeededOnHost);
    if (this.#hasLateSize) checking(this.program.plan.name, () => checkSizes(this.call));
  }

  release(): void {
    this.#temporaries.forEach((store) => store.replace(undefined));
  }

  #take(position: number, given: unknown): void {
    const parameter = this.program.plan.parameters[position];
    this.#position = position;
    this.call.args[position] = under(parameter.name, () => this.#argument(parameter, given));
  }

  /** For a vertex attribute, or the indices of a drawing. */
  takeArray(name: string, layout: ArrayLayout, given: unknown): BufferArgument {
    return under(name, () => this.#buffer({ name: '', written: false }, layout, given));
  }

  #argument(parameter: Parameter, given: unknown): Argument {
    // A kernel function needs the lengths and the sizes of what it takes.
    const own = this.program.plan.kind === 'kernel' ? undefined : ownResource(parameter, given);
    if (own) return { kind: 'own', resource: own };
    switch (parameter.kind) {
      case 'value':
        return this.#value(parameter, parameter.layout, given);
      case 'array': {
        const isPushed = this.program.pushed?.includes(this.#position);
        if (!isPushed || !isObject(given) || !('array' in given))
          return this.#buffer(parameter, idLayout(parameter), given);
        const buffer = under('.array', () => this.#buffer(parameter, idLayout(parameter), given.array));
        return { ...buffer, count: this.#count(parameter.name, given) };
      }
      case 'binding':
        return this.#binding(parameter, given);
      case 'collection':
        return this.#collection(parameter, given);
      case 'texture':
        return this.#texture(parameter, given);
      case 'sampler': {
        if (parameter.comparison) throw Misfit.expected('a GPUSampler that compares', given);
        const { filter = 'linear', address = 'clamp' } = withKeys(given, ['filter', 'address']);
        const word = <T extends string>(step: string, value: unknown, keys: T[]): T =>
          keys[under(step, () => fromHost({ kind: 'scalar', scalar: 'u32', keys }, value)) as number];
        return {
          kind: 'sampler',
          filter: word('.filter', filter, ['nearest', 'linear']),
          address: word('.address', address, ['clamp', 'repeat', 'mirror']),
        };
      }
    }
  }

  #value({ name, kind }: Parameter, layout: Layout, given: unknown): Argument {
    const uniform = UniformState.of(given);
    if (!uniform && !(given instanceof Buffer)) return { kind: 'value', value: fromHost(layout, given) };
    this.takesBuffers = true;
    this.heldValues.add(name);
    if (uniform) {
      const argument = { kind: 'value' as const, value: uniform.valueAs(layout, kind === 'binding') };
      if (kind === 'binding') this.#uniforms.set(uniform, argument);
      return argument;
    }
    const buffer = given as Buffer;
    this.hold(buffer, '', false);
    const value = buffer.valueAs(layout);
    if (!this.#buffers.has(buffer)) this.#buffers.set(buffer, layout);
    if (value !== undefined) return { kind: 'value', value };
    const { list, width } = buffer.rows;
    return {
      kind: 'source',
      array: { kind: 'buffer', store: buffer.store, layout: list, length: buffer.length * width },
    };
  }

  #residentValue({ name }: Parameter, layout: Layout, given: Resident): Argument {
    const argument = { kind: 'value' as const, value: zeroOf(layout) };
    this.hold(given, '', false);
    this.#late.push(async () => {
      const data = await given.store.onHost(false);
      argument.value = checking(this.program.plan.name, () => under(name, () => fromHost(layout, data)));
    });
    return argument;
  }

  /** The length of resident data as `layout`. */
  #resident(held: Resident | Buffer, name: string, layout: Layout, writes: boolean): number {
    if (held instanceof Buffer) {
      const earlier = this.#buffers.get(held);
      const isReadAgain =
        !writes && !this.residents.get(held)?.writes && earlier && signature(earlier) === signature(layout);
      this.hold(held, isReadAgain ? '' : name, writes);
      this.#buffers.set(held, layout);
      this.takesBuffers = true;
    } else {
      this.hold(held, name, writes);
    }
    return held.lengthAs(layout);
  }

  #binding(parameter: Parameter & { kind: 'binding' }, given: unknown): Argument {
    const layout = idLayout(parameter);
    if (parameter.space === 'uniform' && given instanceof Resident)
      return this.#residentValue(parameter, layout, given);
    if (parameter.space === 'uniform') return this.#value(parameter, layout, given);
    if (parameter.layout.kind !== 'scalar') return this.#buffer(parameter, layout, given);
    const { scalar } = parameter.layout;
    const cell =
      parameter.written || isObject(given) ? given : ARRAY_TYPES[scalar].of(Number(scalarFromHost(scalar, given)));
    const buffer = this.#buffer(parameter, layout, cell);
    if (buffer.length !== 1) throw new Misfit(`holds one number, so its length cannot be ${buffer.length}`);
    return buffer;
  }

  #buffer({ name, written }: { name: string; written: boolean }, layout: Layout, given: unknown): BufferArgument {
    if (given instanceof Resident || given instanceof Buffer) {
      const length = this.#resident(given, name, layout, written);
      // A Buffer holds a sized array as it does any other.
      const held = given instanceof Buffer ? { ...(layout as ArrayLayout), length: undefined } : layout;
      return { kind: 'buffer', store: given.store, layout: 'length' in layout ? held : layout, length };
    }
    // A call that grows an array may fail halfway, and must then leave the caller's arrays as they were.
    const isInPlace = written && this.program.plan.output?.kind !== 'grown';
    const packed = packing(layout);
    const numbers = given as NumberArray;
    const value = packed ? undefined : fromHost(layout, given);
    const length = packed
      ? packedLength(packed, elementOf(given), numbers?.length, given)
      : unsizedLength(layout, value!);
    const read = (checked?: Value): unknown =>
      packed ? (isInPlace ? numbers : numbers.slice()) : toHost(layout, checked ?? fromHost(layout, given));
    const store = new Store(packed && !written ? numbers : read(value));
    if (packed && !written) this.#borrowed.push(store);
    this.#temporaries.push(store);
    // An attribute has no name here, and is no parameter.
    if (name) this.#passed.push({ position: this.#position, given: given as object, layout });
    this.#afterWrites(given as object, () => store.replace(read()));
    if (written) {
      this.outputs.push({
        name,
        target: given as object,
        deliver: async () => writeBack(given, await store.onHost(false), layout),
      });
    }
    return { kind: 'buffer', store, layout, length };
  }

  #count(name: string, given: Record<string, unknown>): Words {
    const count = this.#words(given, 'length', 1, true);
    const earlier = this.#counts.find((it) => it.array.store === count.array.store && it.index === count.index);
    if (earlier) throw new Misfit(`keeps its length where \`${earlier.name}\` does; give it another \`offset\``);
    this.#counts.push({ ...count, name });
    return count;
  }

  #words(given: Record<string, unknown>, key: string, count: number, written: boolean): Words {
    const index = under('.offset', () => scalarFromHost('u32', given.offset ?? 0) as number);
    return under(`.${key}`, () => {
      const resident = given[key];
      if (!(resident instanceof Resident || resident instanceof Buffer))
        throw Misfit.expected('a resident Uint32Array', resident);
      // One array may hold several counts, and be an argument too.
      const length = this.#resident(resident, '', WORDS, written);
      if (index + count > length) throw new Misfit(`has ${elements(length)}, but needs ${index + count}`);
      return { array: { kind: 'buffer', store: resident.store, layout: WORDS, length }, index };
    });
  }

  #collection({ name, written, key, valueLayout }: Parameter & { kind: 'collection' }, given: unknown): Argument {
    if (!(given instanceof (valueLayout ? Map : Set))) throw Misfit.expected(valueLayout ? 'a Map' : 'a Set', given);
    const target = given as Map<unknown, unknown> & Set<unknown>;
    const keyOf = (host: unknown): number => under('.keys()', () => fromHost(key, host) as number);
    const read = (): Collection =>
      valueLayout
        ? new Map(
            Array.from(target.entries(), ([it, value]) => [
              keyOf(it),
              under(`.get(${describe(it)})`, () => fromHost(valueLayout, value)),
            ]),
          )
        : new Set(Array.from(target.keys(), keyOf));
    const argument = { kind: 'collection' as const, entries: read() };
    this.#passed.push({ position: this.#position, given: target });
    if (this.#afterWrites(target, () => (argument.entries = read()))) this.#hasLateSize = true;
    const deliver = (): void => {
      target.clear();
      for (const [it, value] of argument.entries.entries()) {
        if (valueLayout) target.set(toHost(key, it), toHost(valueLayout, value));
        else target.add(toHost(key, it));
      }
    };
    if (written) this.outputs.push({ name, target, deliver });
    return argument;
  }

  #texture({ name, written, format }: Parameter & { kind: 'texture' }, given: unknown): TextureArgument {
    if (given instanceof Texture) {
      if (format && (given.format !== format || !given.storage))
        throw new Misfit(`must be made with { format: "${format}", storage: true }`);
      if (!format && given.format.endsWith('int'))
        throw new Misfit(`must have a format of floats, not ${given.format}`);
      this.hold(given, name, written);
      return { kind: 'texture', store: given.store, format: given.format, width: given.width, height: given.height };
    }
    if (format) throw Misfit.expected('a Texture of a device', given);
    const image = (isObject(given) ? given : {}) as Record<string, number | undefined>;
    const width = image.videoWidth ?? image.naturalWidth ?? image.displayWidth ?? image.width;
    const height = image.videoHeight ?? image.naturalHeight ?? image.displayHeight ?? image.height;
    if (width === undefined || height === undefined) throw Misfit.expected('an image or a Texture', given);
    if (width === 0 || height === 0) throw new Misfit('has no pixels; it may not have loaded yet');
    return { kind: 'texture', image: given as TexImageSource, width, height };
  }

  /** With no `name`, the same data may be passed again. */
  hold(held: Held, name: string, writes: boolean): void {
    if (held.isFreed) throw new Misfit(held.freedBy === 'destroy' ? 'was destroyed' : 'was disposed');
    if (held.owner.isDisposed) throw new Misfit('belongs to a device that was disposed');
    const earlier = this.residents.get(held);
    if (name && earlier?.name) throw new Misfit(`is also passed as \`${earlier.name}\``);
    if (!(held instanceof Buffer && held.isUnclaimed) && (this.owner ??= held.owner) !== held.owner)
      throw new Misfit('belongs to another device than the arguments before it');
    this.residents.set(held, { name: name || (earlier?.name ?? ''), writes: writes || (earlier?.writes ?? false) });
  }

  #afterWrites(target: object, readAgain: () => unknown): boolean {
    const pending = pendingWrites.get(memoryOf(target));
    if (pending) this.#late.push(() => pending.then(() => void checking(this.program.plan.name, readAgain)));
    return pending !== undefined;
  }
}

function ownResource({ kind }: Parameter, given: unknown): object | undefined {
  const name = interfaceOf(given);
  if (kind === 'texture' && given instanceof RenderTexture) return given.view;
  if (kind === 'texture' && name === 'GPUTexture') return (given as GPUTexture).createView();
  const wanted = { binding: 'GPUBuffer', texture: 'GPUTextureView', sampler: 'GPUSampler' }[kind as string];
  return wanted && name === wanted ? (given as object) : undefined;
}

function memoryOf(target: object): object {
  return ArrayBuffer.isView(target) ? target.buffer : target;
}

const idLayouts = new WeakMap<Parameter, Layout>();

/** The layout of an array's or a binding's host value. */
function idLayout(parameter: Parameter & { layout: Layout }): Layout {
  let layout = idLayouts.get(parameter);
  if (!layout) {
    layout = withoutKeys(parameter.layout);
    if (layout.kind === 'scalar' && parameter.kind === 'binding' && parameter.space === 'storage') {
      layout = { kind: 'array', element: layout, stride: layout.scalar === 'f64' ? 8 : 4 };
    }
    idLayouts.set(parameter, layout);
  }
  return layout;
}

/** An object with no key but those of `names`. */
export function withKeys(given: unknown, names: string[]): Record<string, unknown> {
  if (!isObject(given)) throw Misfit.expected('an object', given);
  const stray = Object.keys(given).find((key) => !names.includes(key));
  if (stray === undefined) return given;
  const known = names.length === 0 ? 'it takes none' : `it takes ${names.map((name) => `\`${name}\``).join(', ')}`;
  throw new Misfit(`has the unknown name \`${stray}\`; ${known}`);
}
