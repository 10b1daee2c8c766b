// What the host reads and changes of a `Buffer` or a `Uniform`, field by field.
//
// The data itself may be in use by calls that wait in the queue. So each field that the host touches gets a *cell* of its
// own, and the cells that changed go to the data in their turn.

import { flatten, scalarOf, valueAt, widthOf } from './flat.js';
import type { Layout } from './plan.js';
import { ARRAY_TYPES, Misfit, checking, describe, fromHost, isList, isObject, keyOf, toHost, under } from './values.js';
import type { NumberArray, Value } from './values.js';

/** The steps into a value as generated code holds it. */
export type Path = (string | number)[];

export interface Place {
  path: Path;
  /** In bytes, in storage layout. */
  offset: number;
  layout: Layout;
}

export interface Change extends Place {
  value: Value;
}

export interface Holder {
  /** Throws if the host may not use the data at this place now. */
  check(path: Path): void;
  /** The value there, whatever the cells say. */
  load(path: Path): Value;
}

interface Cell {
  place: Place;
  numbers: NumberArray;
  /** For a cell that the host has a view of: the numbers as they were last known. */
  known?: NumberArray;
}

export function descend(whole: Value, path: Path): Value {
  return path.reduce((part, step) => (part as Record<string | number, Value>)[step], whole);
}

/** `path` is not empty. */
export function replaceAt(whole: Value, path: Path, value: Value): void {
  (descend(whole, path.slice(0, -1)) as Record<string | number, Value>)[path.at(-1)!] = value;
}

export function checkIndex(index: number, length: number): void {
  if (!(Number.isInteger(index) && index >= 0 && index < length))
    throw new RangeError(`at(${describe(index)}) is outside a length of ${length}`);
}

/** The fields of a struct or a `Record`, by the host's names. */
function partsOf({ path, offset, layout }: Place): Map<string, Place> {
  if (layout.kind === 'struct') {
    const fields = layout.fields.map((it): [string, Place] => [
      keyOf(it),
      { path: [...path, it.name], offset: offset + it.offset, layout: it.layout },
    ]);
    return new Map(fields);
  }
  const keys = (layout.kind === 'array' && layout.keys) || [];
  return new Map(keys.map((key, index) => [key, elementAt({ path, offset, layout }, index)]));
}

function elementAt({ path, offset, layout }: Place, index: number): Place {
  const { element, stride } = layout as Layout & { kind: 'array' };
  return { path: [...path, index], offset: offset + index * stride, layout: element };
}

/** What `set(given)` changes. Throws a `Misfit`. */
function changesOf(place: Place, given: unknown): Change[] {
  const { layout } = place;
  const scalar = scalarOf(layout);
  if (scalar) {
    // An array of vectors also takes what its view holds.
    const isFlat = layout.kind === 'array' && isList(given) && given.length === widthOf(layout) && !isObject(given[0]);
    if (!isFlat || layout.element.kind === 'scalar') return [{ ...place, value: fromHost(layout, given) }];
    const numbers = flatten(fromHost({ kind: 'vector', scalar, length: widthOf(layout) }, given));
    return [{ ...place, value: valueAt(layout, numbers) }];
  }
  if (layout.kind === 'array' && !layout.keys) {
    if (!isList(given) || given.length !== layout.length) throw Misfit.expected(`an array of ${layout.length}`, given);
    return Array.from(given).flatMap((part, at) => under(`[${at}]`, () => changesOf(elementAt(place, at), part)));
  }
  if (!isObject(given)) throw Misfit.expected('an object', given);
  const parts = partsOf(place);
  return Object.entries(given).flatMap(([key, part]) =>
    under(`.${key}`, () => {
      if (!parts.has(key)) throw new Misfit('is no field');
      return part === undefined ? [] : changesOf(parts.get(key)!, part);
    }),
  );
}

export class Cells {
  readonly #cells = new Map<string, Cell>();
  readonly #changed = new Set<Cell>();

  constructor(readonly holder: Holder) {}

  get isEmpty(): boolean {
    return this.#cells.size === 0;
  }

  /** The object through which the host reads and changes a place. */
  accessor(place: Place): object {
    const { layout } = place;
    const set = (...given: unknown[]): void => this.#set(place, given.length === 1 ? given[0] : given);
    if (scalarOf(layout)) return { get: () => this.#get(place), set };
    if (layout.kind === 'array' && !layout.keys) {
      const at = (index: number): object => {
        checkIndex(index, layout.length ?? 0);
        return this.accessor(elementAt(place, index));
      };
      return { at, set };
    }
    return { ...Object.fromEntries(Array.from(partsOf(place), ([key, part]) => [key, this.accessor(part)])), set };
  }

  /** Counts as changed what was written through a view. */
  noteViews(): void {
    for (const cell of this.#cells.values()) {
      if (cell.known?.some((known, at) => !Object.is(known, cell.numbers[at]))) this.#changed.add(cell);
    }
  }

  /** What changed since it was last asked, in the order of the offsets. */
  takeChanges(): Change[] {
    const changed = [...this.#changed].sort((a, b) => a.place.offset - b.place.offset);
    this.#changed.clear();
    changed.forEach((cell) => cell.known?.set(cell.numbers));
    return changed.map(changeOf);
  }

  /** Every cell, since the data may not have had its turn yet. */
  all(): Change[] {
    return Array.from(this.#cells.values(), changeOf);
  }

  /** For when the holder has other data. The views that the host holds show it, if their place still `exists`. */
  reload(exists: (path: Path) => boolean): void {
    this.#changed.clear();
    for (const [key, { place, numbers, known }] of this.#cells) {
      if (!known || !exists(place.path)) {
        this.#cells.delete(key);
        continue;
      }
      numbers.set(flatten(this.holder.load(place.path)));
      known.set(numbers);
    }
  }

  #cell(place: Place): Cell {
    const key = place.path.join();
    let cell = this.#cells.get(key);
    if (!cell) {
      cell = { place, numbers: new ARRAY_TYPES[scalarOf(place.layout)!](flatten(this.holder.load(place.path))) };
      this.#cells.set(key, cell);
    }
    return cell;
  }

  #get(place: Place): unknown {
    const { path, layout } = place;
    this.holder.check(path);
    if (layout.kind === 'scalar') {
      const cell = this.#cells.get(path.join());
      return toHost(layout, cell ? changeOf(cell).value : this.holder.load(path));
    }
    const cell = this.#cell(place);
    cell.known ??= cell.numbers.slice();
    return cell.numbers;
  }

  #set(place: Place, given: unknown): void {
    this.holder.check(place.path);
    for (const change of checking('set()', () => under('value', () => changesOf(place, given)))) {
      const cell = this.#cell({ path: change.path, offset: change.offset, layout: change.layout });
      const numbers = flatten(change.value);
      const before = cell.known ?? cell.numbers;
      if (numbers.some((number, at) => !Object.is(number, before[at]))) this.#changed.add(cell);
      cell.numbers.set(numbers);
    }
  }
}

function changeOf({ place, numbers }: Cell): Change {
  return { ...place, value: valueAt(place.layout, numbers) };
}
