// Exported classes as values of the host.

import { resident } from 'typeshade/runtime';
import { Box, Counter, Shape, Square, Tile, UNIT, coverage, grow, peek, sceneOf } from './classes.shade.ts';
import { equal, refuses } from './expect.ts';

export function newRunsTheConstructorAndTheInitializers(): void {
  const tile = new Tile(3);
  equal(tile, { centre: [1, 2], side: 3, shade: 7 });
  equal([tile instanceof Square, tile instanceof Shape, new Square(1) instanceof Tile], [true, true, false]);
  // @ts-expect-error
  refuses('new Square: `side` must be a number', () => new Square('3'));
  // @ts-expect-error
  refuses('Shape is abstract', () => new Shape());
}

export function membersRunAtOnce(): void {
  const [square, tile] = [new Square(2), new Tile(2)];
  const { scaled } = square;
  equal([square.area(), tile.area(), square.weight, tile.weight, square.perimeter, scaled(5)], [4, 2, 8, 4, 8, 10]);
  equal([Square.SIDES, Tile.SIDES, Square.unit().area(), UNIT.area()], [4, 4, 1, 1]);
  refuses('Square.moveBy: `step` must be an array of 2', () => square.moveBy(new Float32Array(3)));
}

export function aChangingMethodWritesTheInstance(): void {
  const square = new Square(2);
  equal(square.moveBy([1, 0]).moveBy([0, 1], 3) === square, true);
  square.perimeter = 20;
  equal(square, { centre: [2, 5], side: 5 });
}

export function whatAHostCannotCallIsNever(): void {
  const unusable: never[] = [new Square(1).apply, Box];
  refuses('Square.apply: a host cannot use it, because it takes a function', unusable[0]);
  refuses('Box: a host cannot use it, because it is generic', unusable[1]);
}

export async function aStructIsCheckedByItsFields(): Promise<void> {
  const plain = { centre: [0, 0] as [number, number], side: 3 };
  equal([coverage({ square: plain, scale: 2 }), coverage({ square: new Square(2), scale: 2 })], [18, 8]);
  equal([sceneOf(4).square instanceof Square, sceneOf(4).square.area()], [true, 16]);
  const [own, kept] = [new Square(1), resident([new Square(2)])];
  await grow([own, plain]);
  grow(kept);
  equal([own.area(), plain.side, (await kept.read())[0].area()], [4, 4, 9]);
}

export function aPrivateFieldLivesUnderItsName(): void {
  const counter = new Counter();
  equal([counter.next(), counter.next(), peek(counter), counter], [11, 12, 13, { '#count': 12 }]);
  // @ts-expect-error
  refuses('peek: `counter` must be an instance of Counter', () => peek({ '#count': 1 }));
}

export function aHostCanExtendOne(): void {
  class Named extends Square {
    name = 'mine';
  }
  equal([new Named(3).area(), new Named(3).name], [9, 'mine']);
}
