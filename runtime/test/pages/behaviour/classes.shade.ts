'use typeshade';

/** Something with an area. */
export abstract class Shape {
  centre: vec2 = vec2(1, 2);

  abstract area(): f32;

  /** Gives the shape itself, so that calls chain. */
  moveBy(step: vec2, times: f32 = 1): this {
    this.centre += step * times;
    return this;
  }

  get weight(): f32 {
    return 2 * this.area();
  }
}

export class Square extends Shape {
  static readonly SIDES: u32 = 4;

  constructor(public side: f32) {
    super();
  }

  static unit(): Square {
    return new Square(1);
  }

  area(): f32 {
    return this.side * this.side;
  }

  get perimeter(): f32 {
    return 4 * this.side;
  }

  set perimeter(length: f32) {
    this.side = length / 4;
  }

  scaled = (by: f32): f32 => this.side * by;

  apply(change: (side: f32) => f32): f32 {
    return change(this.side);
  }
}

export class Tile extends Square {
  shade: u32 = 7;

  area(): f32 {
    return super.area() / 2;
  }
}

export class Counter {
  #count: u32 = 10;

  next(): u32 {
    this.#count += 1;
    return this.#count;
  }
}

export class Box<T> {
  item: T;
}

export interface Scene {
  square: Square;
  scale: f32;
}

export const UNIT: Square = { centre: vec2(0), side: 1 };

export function coverage(scene: Scene): f32 {
  return scene.square.area() * scene.scale;
}

export function sceneOf(side: f32): Scene {
  return { square: { centre: vec2(0), side }, scale: 1 };
}

export function peek(counter: Counter): u32 {
  return counter.next();
}

export function grow(squares: Square[]) {
  for (const square of squares) square.side += 1;
}
