// The fixed order of a reduction: blocks of 256 slots, folded by halves, level after level.

const BLOCK = 256;

/** The open block of one level. The first `count` values are in use, and `slots` says where each belongs. */
class Level<T> {
  block = 0;
  count = 0;
  readonly slots: number[] = [];
  readonly values: T[] = [];
}

/** Takes at most one value for each iteration, in order. A slot with none holds the identity. */
export class Tree<T> {
  readonly #first = new Level<T>();
  readonly #levels = [this.#first];

  constructor(
    readonly start: T,
    readonly identity: T,
    readonly combine: (a: T, b: T) => T,
  ) {}

  /** Takes the value of the next iteration, and gives the one that the iteration after it starts with. */
  next(value: T): T {
    const level = this.#first;
    if (level.count === BLOCK) {
      this.#close(0);
      level.block++;
    }
    level.values[level.count++] = value;
    return this.identity;
  }

  /** For a loop whose iterations do not all give a value. It does not mix with `next`. */
  add(position: number, value: T, depth = 0): void {
    const level = (this.#levels[depth] ??= new Level());
    const block = Math.floor(position / BLOCK);
    if (level.block !== block) this.#close(depth);
    level.block = block;
    level.slots[level.count] = position % BLOCK;
    level.values[level.count++] = value;
  }

  finish(iterations = this.#first.block * BLOCK + this.#first.count): T {
    if (iterations === 0) return this.start;
    let depth = 0;
    for (let count = iterations; count > BLOCK; count = Math.ceil(count / BLOCK)) this.#close(depth++);
    return this.combine(this.start, this.#fold(this.#levels[depth]));
  }

  #close(depth: number): void {
    const level = this.#levels[depth];
    if (level.count > 0) this.add(level.block, this.#fold(level), depth + 1);
  }

  #fold(level: Level<T>): T {
    const { combine } = this;
    let { values } = level;
    if (level.count < BLOCK) {
      values = Array<T>(BLOCK).fill(this.identity);
      for (let at = 0; at < level.count; at++) values[level.slots[at] ?? at] = level.values[at];
    }
    for (let stride = BLOCK >> 1; stride >= 1; stride >>= 1) {
      for (let at = 0; at < stride; at++) values[at] = combine(values[at], values[at + stride]);
    }
    level.count = 0;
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
