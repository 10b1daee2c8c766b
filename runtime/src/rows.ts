// The elements of a `Buffer`, and the data that its store holds for them: one typed array if they are made of numbers,
// and otherwise an array, as a host passes one to a kernel function.

import { byteLength, encode } from './bytes.js';
import { descend, replaceAt } from './cells.js';
import type { Change, Path } from './cells.js';
import { flatten, scalarOf, valueAt, widthOf, zeroOf } from './flat.js';
import type { ArrayLayout, Layout, Scalar } from './plan.js';
import type { Range } from './store.js';
import {
  ARRAY_TYPES,
  Misfit,
  elementOf,
  fromHost,
  isList,
  scalarFromHost,
  toHost,
  under,
  withArticle,
  withoutKeys,
} from './values.js';
import type { NumberArray, Value } from './values.js';

export class Rows {
  /** That of the data. */
  readonly list: ArrayLayout;
  /** `undefined` for objects. A `bool` and a key are a `u32`. */
  readonly scalar: Scalar | undefined;
  /** How many entries of the data make one element. */
  readonly width: number;

  /** `stride` is that of an array of structs. */
  constructor(
    readonly element: Layout,
    stride = byteLength(element, 0),
  ) {
    const scalar = scalarOf(element);
    this.scalar = scalar === 'bool' ? 'u32' : scalar;
    this.width = scalar ? widthOf(element) : 1;
    const entry: Layout = this.scalar ? { kind: 'scalar', scalar: this.scalar } : withoutKeys(element);
    this.list = { kind: 'array', element: entry, stride: scalar ? byteLength(entry, 0) : stride };
  }

  static of(scalar: Scalar): Rows {
    return new Rows({ kind: 'scalar', scalar });
  }

  zeros(length: number): unknown {
    if (this.scalar) return new ARRAY_TYPES[this.scalar](length * this.width);
    const zero = zeroOf(this.element);
    return Array.from({ length }, () => toHost(this.list.element, zero));
  }

  /** The data for elements as generated code holds them. */
  fromValues(values: Value[]): unknown {
    return this.scalar ? new ARRAY_TYPES[this.scalar](flatten(values)) : toHost(this.list, values);
  }

  /** A checked copy of what a host gives. Throws a `Misfit`. */
  fromHost(given: unknown): ArrayLike<unknown> {
    const { scalar, width } = this;
    if (!scalar) return toHost(this.list, fromHost({ ...this.list, element: this.element }, given)) as unknown[];
    const type = ARRAY_TYPES[scalar];
    if (!isList(given) || (elementOf(given) ?? scalar) !== scalar) throw Misfit.expected(withArticle(type.name), given);
    if (given.length % width !== 0)
      throw new Misfit(`holds elements of ${width}, so its length cannot be ${given.length}`);
    if (elementOf(given)) return (given as NumberArray).slice();
    return new type(
      Array.from(given, (number, at) => under(`[${at}]`, () => scalarFromHost(scalar, number) as number)),
    );
  }

  /** A new host value. */
  toHost(data: unknown): unknown {
    if (this.scalar) return new ARRAY_TYPES[this.scalar](data as NumberArray);
    return toHost({ ...this.list, element: this.element }, fromHost(this.list, data));
  }

  /** `path` starts with an index. With no `data`, all is zero. */
  load(data: unknown, [index, ...inner]: Path): Value {
    if (data === undefined) return descend(zeroOf(this.element), inner);
    if (this.scalar) return valueAt(this.element, data as NumberArray, (index as number) * this.width);
    return descend(fromHost(this.list.element, (data as unknown[])[index as number]), inner);
  }

  apply(data: unknown, changes: Change[]): void {
    for (const { path, value } of changes) {
      const index = path[0] as number;
      if (this.scalar) {
        (data as NumberArray).set(flatten(value), index * this.width);
        continue;
      }
      const element = this.load(data, [index]);
      replaceAt(element, path.slice(1), value);
      (data as unknown[])[index] = toHost(this.list.element, element);
    }
  }

  /** The bytes of changes that are in order, with neighbours joined. */
  ranges(changes: Change[]): Range[] {
    const layoutOf = ({ layout }: Change): Layout => (this.scalar ? { ...this.list, length: this.width } : layout);
    const end = (change: Change): number => change.offset + byteLength(layoutOf(change), 0);
    const runs: Change[][] = [];
    for (const change of changes) {
      const run = runs.at(-1);
      if (run && end(run.at(-1)!) === change.offset) run.push(change);
      else runs.push([change]);
    }
    return runs.map((run) => {
      const { offset } = run[0];
      const view = new DataView(new ArrayBuffer(end(run.at(-1)!) - offset));
      run.forEach((it) => encode(layoutOf(it), this.scalar ? flatten(it.value) : it.value, view, it.offset - offset));
      return { offset, bytes: new Uint8Array(view.buffer) };
    });
  }
}
