// Kernel functions that make, grow or return an array.

import { array, uniform } from 'typeshade/runtime';
import { f32, withDevice } from './devices.ts';
import { equal, refuses, rejects } from './expect.ts';
import * as shader from './returns.shade.ts';

const { Spot } = shader;

export async function aMadeArrayIsATypedArrayOfItsElement(): Promise<void> {
  const [floats, whole, vectors] = [await shader.gaps(f32(1, 4, 9)), await shader.ramp(3, -1), await shader.corners(2)];
  equal(
    [floats, whole, vectors],
    [
      [3, 5],
      [-1, 0, 1],
      [1, 2, 3, 2, 4, 6],
    ],
  );
  equal(
    [floats, whole, vectors].map((it) => it.constructor.name),
    ['Float32Array', 'Int32Array', 'Float32Array'],
  );
  equal([await shader.gaps(f32(7)), await shader.positives(f32(-1)), await shader.spots(f32())], [[], [], []]);
}

export async function itsStructsAreInstancesOfAnExportedClass(): Promise<void> {
  const [spots, pairs] = [await shader.spots(f32(1, 2)), await shader.pairs(Uint32Array.of(0x21))];
  equal([spots.map((it) => it instanceof Spot && it.reach()), pairs], [[5, 10], [{ low: 1, high: 2 }]]);
}

export async function elementsThatWereNotWrittenAreOneObject(): Promise<void> {
  const rest = new Spot();
  const spots = await shader.heavySpots(f32(0, 5, 1, 6), rest);
  equal(
    spots.map((it) => it === rest || it.weight),
    [true, 5, true, 6],
  );
  const [first, second] = await shader.echoes(f32(1, -1, 1), rest);
  equal([first === second, first.weight], [true, 2]);
}

export async function aGrownArrayIsWhatWasPushedInOrder(): Promise<void> {
  const xs = Float32Array.from({ length: 5000 }, (_, at) => (at % 3 === 0 ? at : -at));
  equal(
    await shader.positives(xs),
    xs.filter((x) => x > 0),
  );
  equal(await shader.repeats(Uint32Array.of(2, 0, 3)), [0, 0, 2, 2, 2]);
  const third = Math.fround(0.1 / 3);
  equal(await shader.withThird(f32(3, 6, 0.1), new Uint32Array(3)), f32(1, 2, third, third * 3));
}

export async function aWrongLengthOrIndexThrows(): Promise<void> {
  refuses('gaps: cannot make an array of length -1', () => shader.gaps(f32()), RangeError);
  refuses('ramp: cannot make an array of length 2.5', () => shader.ramp(2.5, 0), RangeError);
  refuses('spread: `out` has 2 elements, but a loop writes `out[2]`', () => shader.spread(f32(1, 2), 2));
  const seen = new Uint32Array(2);
  await rejects('withThird: `out[2]` is out of reach', shader.withThird(f32(1, 2), seen), RangeError);
  equal(seen, [0, 0]);
}

export function fuseMakesNoArray(): Promise<void> {
  return withDevice({}, (device) =>
    rejects(
      'gaps: makes the array',
      device.fuse(() => shader.gaps(f32(1, 2))),
      TypeError,
    ),
  );
}

export async function aReturnedParameterIsTheCallersOwn(): Promise<void> {
  const [xs, held] = [f32(1, 2), array(f32(3))];
  equal([(await shader.negate(xs)) === xs, shader.negate(held) === held], [true, true]);
  equal([xs, await held.read()], [[-1, -2], [-3]]);
}

export async function withBuffersAMadeArrayIsANewBuffer(): Promise<void> {
  const xs = array(f32(1, 4, 9, 16));
  const [second, spots] = [shader.gaps(shader.gaps(xs)), shader.spots(xs)];
  equal(
    [second.length, await second.read(), (await spots.read()).map((it) => it.reach())],
    [2, [2, 2], [5, 20, 45, 80]],
  );
}

export function someArraysCannotBeBuffers(): void {
  const xs = array(f32(1));
  refuses('gaps: cannot make a Buffer of length 0', () => shader.gaps(xs), RangeError);
  refuses('positives: grows the array', () => shader.positives(xs));
  refuses('heavySpots: fills its result with one object', () => shader.heavySpots(xs, new Spot()));
  refuses('must be an exported class', () => shader.pairs(array(1, 'u32')));
  refuses('corners: makes an array from `count`', () => shader.corners(array(Uint32Array.of(2))));
  refuses('heavySpots: makes an array from `rest`', () => shader.heavySpots(f32(1), uniform(Spot)));
}

export async function aCallThatAlsoWritesAPlainArrayGivesPlainData(): Promise<void> {
  const seen = new Uint32Array(3);
  equal(
    [await shader.withThird(array(f32(3, 6, 9)), seen), seen],
    [
      [1, 2, 3, 9],
      [1, 1, 1],
    ],
  );
}
