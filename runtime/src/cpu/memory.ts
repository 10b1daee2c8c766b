// Places. Generated code changes structs and arrays in place, and never changes a vector or a matrix.
// A read outside an array gives zero, and a write there is dropped. A reference to such a place holds a zero of its own.

/** The place of a number, a vector or a matrix. */
export interface Ref<T> {
  value: T;
}

class Accessor<T> implements Ref<T> {
  constructor(
    readonly load: () => T,
    readonly store: (value: T) => void,
  ) {}

  get value(): T {
    return this.load();
  }

  set value(value: T) {
    this.store(value);
  }
}

export function variable<T>(load: () => T, assign: (value: T) => void): Ref<T> {
  return new Accessor(load, assign);
}

export function field<T>(object: Record<string, T>, name: string): Ref<T> {
  return new Accessor(
    () => object[name],
    (value) => (object[name] = value),
  );
}

export function element<T>(array: T[], index: number, zero: T): Ref<T> {
  if (array[index] === undefined) return { value: zero };
  return new Accessor(
    () => array[index],
    (value) => (array[index] = value),
  );
}

/** A component of a vector, or a column of a matrix. */
export function part<T>(whole: Ref<T[]>, index: number, zero: T): Ref<T> {
  if (whole.value[index] === undefined) return { value: zero };
  return new Accessor(
    () => whole.value[index],
    (value) => (whole.value = withPart(whole.value, index, value)),
  );
}

export function lanes<T>(whole: Ref<T[]>, indexes: number[]): Ref<T[]> {
  return new Accessor(
    () => swizzle(whole.value, indexes),
    (value) => (whole.value = withLanes(whole.value, indexes, value)),
  );
}

export function update<T>(place: Ref<T>, change: (old: T) => T): void {
  place.value = change(place.value);
}

export function store<T>(array: T[], index: number, value: T): void {
  if (index >= 0 && index < array.length) array[index] = value;
}

export function withPart<T>(whole: T[], index: number, value: T): T[] {
  const changed = whole.slice();
  store(changed, index, value);
  return changed;
}

export function swizzle<T>(vector: T[], indexes: number[]): T[] {
  return indexes.map((index) => vector[index]);
}

export function withLanes<T>(vector: T[], indexes: number[], values: T[]): T[] {
  const changed = vector.slice();
  indexes.forEach((index, at) => (changed[index] = values[at]));
  return changed;
}

export function filled<T>(count: number, make: () => T): T[] {
  const array: T[] = [];
  while (array.length < count) array.push(make());
  return array;
}

/** How much has been pushed to each array of the running call, which may be more than it holds. */
export const pushedLengths = new Map<object, number>();

export function length(array: unknown[]): number {
  return pushedLengths.get(array) ?? array.length;
}

export function push<T>(array: T[], value: T): void {
  const at = pushedLengths.get(array);
  // An array that the function returns has no limit.
  if (at === undefined) return void array.push(value);
  store(array, at, value);
  pushedLengths.set(array, Math.min(at + 1, 0xffff_ffff));
}

/** Gives back an index into a grown array, which must be that of an element. */
export function reach(array: unknown[], index: number, caller: string, name: string): number {
  if (index >= 0 && index < array.length) return index;
  throw new RangeError(
    `${caller}: \`${name}[${index}]\` is out of reach, since \`${name}\` has a length of ${array.length}`,
  );
}
