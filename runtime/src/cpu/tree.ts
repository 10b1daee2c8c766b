// The fixed order of a reduction: blocks of 256 slots, folded by halves, level after level.

const BLOCK = 256;

/** The open block of one level: the slots that hold something, and their values. */
interface Level<T> {
  block: number;
  slots: number[];
  values: T[];
}

/** Takes at most one value for each iteration, in order. A slot with none holds the identity. */
export class Tree<T> {
  readonly #levels: Level<T>[] = [];
  #iterations = 0;

  constructor(
    readonly start: T,
    readonly identity: T,
    readonly combine: (a: T, b: T) => T,
  ) {}

  /** Takes the value of the next iteration, and gives the one that the iteration after it starts with. */
  next(value: T): T {
    this.add(this.#iterations++, value);
    return this.identity;
  }

  add(position: number, value: T, depth = 0): void {
    const level = (this.#levels[depth] ??= { block: 0, slots: [], values: [] });
    const block = Math.floor(position / BLOCK);
    if (level.block !== block) this.#close(depth);
    level.block = block;
    level.slots.push(position % BLOCK);
    level.values.push(value);
  }

  finish(iterations = this.#iterations): T {
    if (this.#levels.length === 0) return this.start;
    let depth = 0;
    for (let count = iterations; count > BLOCK; count = Math.ceil(count / BLOCK)) this.#close(depth++);
    return this.combine(this.start, this.#fold(this.#levels[depth]));
  }

  #close(depth: number): void {
    const level = this.#levels[depth];
    if (level.slots.length > 0) this.add(level.block, this.#fold(level), depth + 1);
  }

  #fold(level: Level<T>): T {
    let { values } = level;
    if (values.length < BLOCK) {
      values = Array<T>(BLOCK).fill(this.identity);
      level.slots.forEach((slot, at) => (values[slot] = level.values[at]));
    }
    for (let stride = BLOCK / 2; stride >= 1; stride /= 2) {
      for (let at = 0; at < stride; at++) values[at] = this.combine(values[at], values[at + stride]);
    }
    level.slots = [];
    level.values = [];
    return values[0];
  }
}

const add = (a: number, b: number): number => Math.fround(a + b);

/** The additions of a loop into an `f32` array. Each element has a tree, with one sum for each iteration. */
export class Sums {
  readonly #trees = new Map<number, Tree<number>>();
  readonly #open = new Map<number, number>();
  #iterations = 0;

  constructor(readonly array: Float32Array) {}

  add(index: number, value: number): void {
    if (index >= 0 && index < this.array.length) this.#open.set(index, add(this.#open.get(index) ?? 0, value));
  }

  next(): void {
    for (const [index, sum] of this.#open) {
      if (!this.#trees.has(index)) this.#trees.set(index, new Tree(this.array[index], 0, add));
      this.#trees.get(index)?.add(this.#iterations, sum);
    }
    this.#open.clear();
    this.#iterations++;
  }

  /** The loop may have been left in the middle of an iteration. */
  finish(): void {
    if (this.#open.size > 0) this.next();
    for (const [index, tree] of this.#trees) this.array[index] = tree.finish(this.#iterations);
  }
}
