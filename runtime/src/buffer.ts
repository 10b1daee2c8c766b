// Arrays that stay on the device, and that the host can read and change in part.

/// <reference lib="esnext.disposable" preserve="true" />

import { Cells, checkIndex } from './cells.js';
import type { Path } from './cells.js';
import { layoutOfClass } from './classes.js';
import { hasDoubles } from './doubles.js';
import type { Accessor, BufferOf, Changes, ClassOf, Contents, Scalars, f32, f64, i32, u32 } from './elements.js';
import { valueAt, widthOf } from './flat.js';
import { Held } from './held.js';
import { defaultOwner, ownerInUse } from './owner.js';
import type { Owner } from './owner.js';
import type { Layout } from './plan.js';
import { checkZeros } from './resident.js';
import { Rows } from './rows.js';
import { Store } from './store.js';
import {
  Misfit,
  checking,
  copyOf,
  describe,
  elementOf,
  elements,
  packing,
  scalarFromHost,
  signature,
  under,
} from './values.js';
import type { NumberArray, Value } from './values.js';
import { BUFFER } from './webgpu/flags.js';
import { adopt, share } from './webgpu/sharing.js';
import { interfaceOf } from './webgpu/types.js';
import type { GpuBuffer } from './webgpu/types.js';

interface Origin {
  /** `undefined` for zeros. */
  data?: unknown;
  /** The numbers as they were written, while no call has fixed their type. */
  open?: number[];
  /** For a binding that a shader exports. */
  exported?: { isSized: boolean };
  /** The host's own, which holds the data. */
  wrapped?: GpuBuffer;
}

export class Buffer<T = unknown> extends Held implements BufferOf<T> {
  /** Only a type. */
  declare readonly $element: T;
  #rows: Rows;
  #length: number;
  /** The data as it was last known to the host, apart from the cells. `undefined` for zeros. */
  #known: unknown;
  #open: number[] | undefined;
  readonly #exported: Origin['exported'];
  /** An exported binding goes to the owner of its first call. */
  #isUnclaimed: boolean;
  /** The last call that writes it, until a `read()` after that call. */
  #writer: object | undefined;
  #error: unknown;
  /** Whether the host has its `GPUBuffer`, and so may have changed it. */
  #isShared: boolean;
  readonly #cells = new Cells({
    check: (path) => {
      this.#checkKnown('an accessor');
      if (this.#error) throw this.#error;
      checkIndex(path[0] as number, this.#length);
    },
    load: (path) => this.#rows.load(this.#known, path),
  });

  /** @internal */
  constructor(owner: Owner, rows: Rows, length: number, { data, open, exported, wrapped }: Origin = {}) {
    super(owner, new Store(data, data === undefined ? () => rows.zeros(length) : undefined));
    [this.#rows, this.#length, this.#known, this.#open, this.#exported] = [rows, length, data, open, exported];
    this.#isUnclaimed = exported !== undefined;
    this.#isShared = wrapped !== undefined;
    if (wrapped) adopt(this, wrapped, { layout: rows.list, length: length * rows.width });
  }

  /** The count of elements. */
  get length(): number {
    this.checkAlive('length');
    return this.#length;
  }

  /** Set it to `true` after a write through the view that a `get()` gave. */
  set needsUpdate(isWritten: boolean) {
    this.#checkKnown('needsUpdate');
    if (isWritten) this.#cells.noteViews();
  }

  /** Waits for earlier calls, and gives a new typed array, or new instances. */
  read(): Promise<Contents<T>> {
    this.checkUsable('read()');
    this.#checkFilled('read()');
    this.#send(ownerInUse());
    const [writer, rows] = [this.#writer, this.#rows];
    return this.download((data) => {
      if (writer && writer === this.#writer) this.#know(data);
      return rows.toHost(data) as Contents<T>;
    });
  }

  /** Its buffer on WebGPU, once the calls so far are submitted. It keeps that buffer, and so its length, from now on. */
  gpuBuffer(): Promise<GpuBuffer> {
    this.checkUsable('gpuBuffer()');
    this.#checkFilled('gpuBuffer()');
    this.lend(ownerInUse(), this.#rows.list);
    this.#isShared = true;
    return share(this, { layout: this.#rows.list, length: this.#length * this.#rows.width });
  }

  /** One element, to get and to set. Only what changes is uploaded again. */
  at(index: number): Accessor<T> {
    this.checkAlive('at()');
    this.#checkFilled('at()');
    checkIndex(index, this.#length);
    const { element, list, width } = this.#rows;
    return this.#cells.accessor({ path: [index], offset: index * width * list.stride, layout: element }) as Accessor<T>;
  }

  /** Replaces the contents with a copy of `data`, which may have another length. */
  set(data: Contents<T> | ArrayLike<Changes<T>>): void {
    this.#checkReplaceable('set()');
    const rows = this.#open && elementOf(data) ? Rows.of(elementOf(data)!) : this.#rows;
    const copy = checking('set()', () => under('data', () => rows.fromHost(data)));
    this.#checkLength('set()', copy.length / rows.width);
    this.#open &&= rows === this.#rows ? Array.from(data as ArrayLike<number>) : undefined;
    this.#rows = rows;
    this.#reset(copy, copy.length / rows.width);
  }

  /** Keeps the elements that fit, and adds zeros. */
  resize(length: number): void {
    this.#checkReplaceable('resize()');
    checking('resize()', () => under('length', () => scalarFromHost('u32', length)));
    this.#checkLength('resize()', length);
    if (this.#error || (this.#known === undefined && this.#cells.isEmpty)) return this.#reset(undefined, length);
    const rows = this.#rows;
    const data = rows.zeros(length) as unknown[];
    const kept = ((this.#known ?? []) as unknown[]).slice(0, data.length);
    kept.forEach((entry, at) => (data[at] = copyOf(entry)));
    const changes = this.#cells.all().filter(({ path }) => (path[0] as number) < length);
    rows.apply(data, changes);
    this.#open &&= Array.from({ length }, (_, at) => this.#open?.[at] ?? 0);
    if (this.#open) rows.apply(asTyped(this.#open), changes);
    this.#reset(data, length);
  }

  /** Frees it. Any later use is a `TypeError`. */
  dispose(): void {
    if (this.#exported) throw new TypeError('an exported binding cannot be disposed');
    this.free();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  get freedBy(): 'dispose' {
    return 'dispose';
  }

  /** @internal */
  get isUnclaimed(): boolean {
    return this.#isUnclaimed;
  }

  /** @internal */
  get rows(): Rows {
    return this.#rows;
  }

  /**
   * Its length as the array of `layout`. Throws a `Misfit` if it has other elements.
   * @internal
   */
  lengthAs(layout: Layout): number {
    if (this.#error) throw this.#error;
    if (layout.kind !== 'array') throw new Misfit('is no array, so it cannot be a Buffer');
    const packed = packing({ ...layout, length: undefined });
    const length = packed ? this.#numbersAs(packed.scalar) / packed.width : this.#length;
    if (!packed && signature(layout.element) !== signature(this.#rows.list.element))
      throw new Misfit(`must be a Buffer of ${nameOf(layout.element)}, not of ${nameOf(this.#rows.element)}`);
    if (!Number.isInteger(length))
      throw new Misfit(`holds vectors of ${packed?.width}, so its length cannot be ${this.#length}`);
    if ((layout.length ?? length) !== length) throw new Misfit(`must have ${elements(layout.length!)}, not ${length}`);
    return length;
  }

  /**
   * Its one element as a value of `layout`, if the host knows it. Throws a `Misfit` if it has other elements.
   * @internal
   */
  valueAs(layout: Layout): Value | undefined {
    if (this.#error) throw this.#error;
    if (layout.kind === 'struct' || layout.kind === 'array') throw new Misfit('cannot be a Buffer');
    if (this.#numbersAs(layout.scalar === 'bool' ? 'u32' : layout.scalar) !== widthOf(layout))
      throw new Misfit(`must be a Buffer of one element, not of ${this.#length}`);
    if (this.#writer || this.#isShared) return undefined;
    const data = (this.#open?.slice() ?? copyOf(this.#known) ?? this.#rows.zeros(this.#length)) as number[];
    this.#rows.apply(asTyped(data), this.#cells.all());
    return valueAt(layout, layout.scalar === 'f32' ? data.map(Math.fround) : data);
  }

  /**
   * Gets ready for a call of `owner` that takes it as `layout`, whose checks it has passed.
   * @internal
   */
  lend(owner: Owner, layout: Layout): void {
    const { scalar } = new Rows(layout);
    if (this.#open && scalar) {
      this.#rows.apply(asTyped(this.#open), this.#cells.all());
      this.#rows = Rows.of(scalar);
      this.#reset(this.#rows.fromHost(this.#open), this.#length);
      this.#open = undefined;
    }
    this.#send(owner);
  }

  /**
   * Notes that a queued call writes it.
   * @internal
   */
  awaitCall(done: Promise<unknown>): void {
    this.#writer = done;
    done.catch((error: unknown) => {
      if (this.#writer === done) [this.#writer, this.#error] = [undefined, error];
    });
  }

  /** How many numbers it has, if they are of this type or can become so. */
  #numbersAs(scalar: Rows['scalar'] & string): number {
    if (this.#open) {
      const numbers = this.#open.slice();
      this.#rows.apply(asTyped(numbers), this.#cells.all());
      return Rows.of(scalar).fromHost(numbers).length;
    }
    if (this.#rows.scalar !== scalar)
      throw new Misfit(`must be a Buffer of ${scalar}, not of ${nameOf(this.#rows.element)}`);
    return this.#length * this.#rows.width;
  }

  /** Queues the changes of the host. */
  #send(owner: Owner): void {
    if (this.#isUnclaimed) [this.owner, this.#isUnclaimed] = [owner, false];
    const [changes, rows] = [this.#cells.takeChanges(), this.#rows];
    if (changes.length === 0) return;
    const patch = (): Promise<void> =>
      this.store.patch((data) => rows.apply(data, changes), rows.list, rows.ranges(changes));
    this.owner.enqueue(patch).catch((error: unknown) => (this.store.failure = Promise.resolve(error)));
  }

  #reset(data: unknown, length: number): void {
    const rows = this.#rows;
    const zeros = data === undefined ? () => rows.zeros(length) : undefined;
    if (this.#isUnclaimed) this.store.replace(data, zeros);
    else this.replace(data, zeros);
    this.#length = length;
    this.#know(data);
  }

  #know(data: unknown): void {
    [this.#known, this.#writer, this.#error] = [data, undefined, undefined];
    this.#cells.reload((path: Path) => (path[0] as number) < this.#length);
  }

  #checkKnown(what: string): void {
    this.checkAlive(what);
    if (this.#writer) throw new TypeError(`${what} cannot be used from a call that writes the Buffer until its read()`);
  }

  #checkReplaceable(method: string): void {
    this.checkUsable(method);
    this.#checkKnown(method);
  }

  #checkFilled(method: string): void {
    if (this.#exported && this.#length === 0)
      throw new TypeError(`${method} needs a resize() or a set() first, since the binding has no length of its own`);
  }

  #checkLength(method: string, length: number): void {
    if (this.#isShared && (length !== this.#length || method === 'resize()'))
      throw new TypeError(`${method}: a Buffer that shares its GPUBuffer keeps its ${elements(this.#length)}`);
    if (this.#exported?.isSized && length !== this.#length)
      throw new TypeError(`${method}: the binding has ${elements(this.#length)}, and cannot have ${length}`);
  }
}

/** Lets `Rows` write into plain numbers. */
function asTyped(numbers: number[]): Pick<NumberArray, 'set'> {
  return { set: (values, start = 0) => Array.from(values).forEach((value, at) => (numbers[start + at] = value)) };
}

function nameOf(layout: Layout): string {
  return layout.kind === 'struct' ? layout.name : layout.kind === 'scalar' ? layout.scalar : `${layout.kind}s`;
}

/** A `Buffer` with a copy of these numbers. */
export function array(data: Float32Array): Buffer<f32>;
export function array(data: Int32Array): Buffer<i32>;
export function array(data: Uint32Array): Buffer<u32>;
export function array(data: Float64Array): Buffer<f64>;
/** The first call that takes it fixes its element. Until then it reads as `f32`. */
export function array<T extends number = number>(data: readonly NoInfer<T>[]): Buffer<T>;
/** Zeros, with no upload. */
export function array<E extends keyof Scalars>(length: number, element: E): Buffer<Scalars[E]>;
/** A `Buffer` of an exported class, with a copy of these elements. */
export function array<T>(type: ClassOf<T>, data: ArrayLike<NoInfer<Changes<T>>>): Buffer<T>;
export function array(source: unknown, second?: unknown): Held {
  if (typeof source === 'number') {
    checkZeros('a Buffer', source, second);
    return new Buffer(ownerInUse(), Rows.of(second), source);
  }
  const isClass = typeof source === 'function';
  if (!isClass && !elementOf(source) && !Array.isArray(source))
    throw new TypeError(`array() takes a typed array, numbers, a length or an exported class, not ${describe(source)}`);
  const rows = isClass ? new Rows(layoutOfClass('array()', source)) : Rows.of(elementOf(source) ?? 'f32');
  const data = checking('array()', () => under('data', () => rows.fromHost(isClass ? second : source)));
  const open = Array.isArray(source) ? (source as number[]).slice() : undefined;
  return new Buffer(ownerInUse(), rows, data.length, { data, open });
}

/** A `Buffer` of an exported class, all zero, with no upload. */
export function zeros<T>(type: ClassOf<T>, length: number): Buffer<T> {
  const rows = new Rows(layoutOfClass('zeros()', type));
  checkZeros('a Buffer', length, 'u32');
  return new Buffer(ownerInUse(), rows, length);
}

/** A `Buffer` whose data is in a `GPUBuffer` of the host's, of the device in use. It has as many elements as fit. */
export function wrap<E extends keyof Scalars>(buffer: GpuBuffer, element: E): Buffer<Scalars[E]>;
export function wrap<T>(buffer: GpuBuffer, type: ClassOf<T>): Buffer<T>;
export function wrap(buffer: GpuBuffer, element: unknown): Held {
  const needed = BUFFER.STORAGE | BUFFER.COPY_SRC | BUFFER.COPY_DST;
  if (interfaceOf(buffer) !== 'GPUBuffer') throw new TypeError(`wrap() takes a GPUBuffer, not ${describe(buffer)}`);
  if ((buffer.usage & needed) !== needed) throw new TypeError('wrap() needs the usages STORAGE, COPY_SRC and COPY_DST');
  if (typeof element !== 'function') checkZeros('a Buffer', 1, element);
  const rows = typeof element === 'function' ? new Rows(layoutOfClass('wrap()', element)) : Rows.of(element as 'f32');
  if (hasDoubles(rows.list)) throw new TypeError('wrap() is not for f64, which a GPU holds in parts');
  return new Buffer(ownerInUse(), rows, Math.floor(buffer.size / rows.list.stride), { wrapped: buffer });
}

/** For `export declare const xs: storage<C[]>`, and with `length` for a sized array. */
export function exportedBuffer(type: unknown, length?: number): Buffer {
  const exported = { isSized: length !== undefined };
  return new Buffer(defaultOwner, new Rows(layoutOfClass('a binding', type)), length ?? 0, { exported });
}
