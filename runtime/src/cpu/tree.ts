// The fixed order of a reduction: blocks of 256 slots, folded by halves, level after level.

const BLOCK = 256;

const f32 = Math.fround;
const add = (a: number, b: number): number => f32(a + b);

interface Slots<T> {
  [at: number]: T;
  fill(value: T, start: number): unknown;
}

/** The open block of one level. The first `count` values are in use, and `slots` says where each belongs. */
class Level<T> {
  block = 0;
  count = 0;
  readonly slots: number[] = [];
  readonly values: T[] = [];
}

/** Takes at most one value for each iteration, in order. A slot with none holds the identity. */
class Tree<T> {
  readonly #levels = [new Level<T>()];

  constructor(
    readonly start: T,
    readonly identity: T,
    readonly combine: (a: T, b: T) => T,
  ) {}

  add(position: number, value: T, depth = 0): void {
    const level = (this.#levels[depth] ??= new Level());
    const block = Math.floor(position / BLOCK);
    if (level.block !== block) this.#close(depth);
    level.block = block;
    level.slots[level.count] = position % BLOCK;
    level.values[level.count++] = value;
  }

  finish(iterations: number): T {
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
    const values = Array<T>(BLOCK).fill(this.identity);
    for (let at = 0; at < level.count; at++) values[level.slots[at]] = level.values[at];
    level.count = 0;
    return byHalves(values, this.combine);
  }
}

function byHalves<T>(values: Slots<T>, combine: (a: T, b: T) => T): T {
  for (let stride = BLOCK >> 1; stride >= 1; stride >>= 1) {
    for (let at = 0; at < stride; at++) values[at] = combine(values[at], values[at + stride]);
  }
  return values[0];
}

/** A reduced variable. Its loop fills `slots`, an iteration each, and closes them when they are full or it ends. */
export class Reduction<T> {
  readonly #totals: Tree<T>;
  #blocks = 0;

  constructor(
    start: T,
    readonly identity: T,
    readonly combine: (a: T, b: T) => T,
    readonly slots: Slots<T> = Array<T>(BLOCK).fill(identity),
  ) {
    this.#totals = new Tree(start, identity, combine);
  }

  close(count: number): void {
    if (count === 0) return;
    this.slots.fill(this.identity, count);
    this.addBlock(this.fold());
  }

  finish(): T {
    return this.#totals.finish(this.#blocks);
  }

  protected fold(): T {
    return byHalves(this.slots, this.combine);
  }

  protected addBlock(total: T): void {
    this.#totals.add(this.#blocks++, total);
  }
}

/** The three halvings that bring together eight slots which are `gap` apart. */
function eight(slots: Slots<number>, at: number, gap: number): number {
  const even = f32(f32(slots[at] + slots[at + 4 * gap]) + f32(slots[at + 2 * gap] + slots[at + 6 * gap]));
  const odd = f32(f32(slots[at + gap] + slots[at + 5 * gap]) + f32(slots[at + 3 * gap] + slots[at + 7 * gap]));
  return f32(even + odd);
}

/** A sum of `f32`, with no call for each addition. */
export class Sum extends Reduction<number> {
  constructor(start: number) {
    super(start, 0, add, new Float64Array(BLOCK));
  }

  /** For a loop that has done the first three halvings itself, and left 32 values. A slot would have no -0. */
  closeFolded(): void {
    this.addBlock(this.#foldRest() + 0);
  }

  protected override fold(): number {
    for (let at = 0; at < 32; at++) this.slots[at] = eight(this.slots, at, 32);
    return this.#foldRest();
  }

  #foldRest(): number {
    const { slots } = this;
    return f32(f32(eight(slots, 0, 4) + eight(slots, 2, 4)) + f32(eight(slots, 1, 4) + eight(slots, 3, 4)));
  }
}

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
