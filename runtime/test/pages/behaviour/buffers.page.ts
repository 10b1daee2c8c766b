// `Buffer` and `Uniform`.

import { array, texture, uniform, zeros } from 'typeshade/runtime';
import type { Buffer, f32 as Float, u32 } from 'typeshade/runtime';
import * as shader from './buffers.shade.ts';
import { f32, withDevice } from './devices.ts';
import { equal, refuses, rejects } from './expect.ts';

const { Body, Frame, advance, countOdd, divide, number, sum } = shader;

export async function aBufferHoldsACopyOrZeros(): Promise<void> {
  const given = Int32Array.of(-1, 2);
  const buffers = [array(given), array(2, 'u32'), array([0.5, 2]), array(Float64Array.of(0.1, 3))];
  given[0] = 9;
  const read = await Promise.all(buffers.map((buffer) => buffer.read()));
  equal(
    [read, buffers.map((buffer) => buffer.length)],
    [
      [
        [-1, 2],
        [0, 0],
        [0.5, 2],
        [0.1, 3],
      ],
      [2, 2, 2, 2],
    ],
  );
  equal(
    read.map((it) => it.constructor.name),
    ['Int32Array', 'Uint32Array', 'Float32Array', 'Float64Array'],
  );
  refuses('the length of a Buffer must be a whole number from 1', () => array(0, 'f32'));
  refuses('array() takes a class that a shader exports', () => array(Date, []));
}

export async function theFirstCallFixesTheElementOfPlainNumbers(): Promise<void> {
  const xs = array([2 ** 24 + 1, 2, 3]);
  equal([await countOdd(xs).read(), await xs.read()], [[2], [2 ** 24 + 1, 2, 3]]);
  refuses('sum: `xs` must be a Buffer of f32, not of u32', () => sum(xs));
  refuses('countOdd: `xs[0]` must be a whole number', () => countOdd(array([0.5])));
  // @ts-expect-error
  refuses('countOdd: `xs` must be a Buffer of u32', () => countOdd(array(f32(1))));
}

export async function aBufferOfAClassGivesInstances(): Promise<void> {
  const [given, blank] = [array(Body, [{ place: [0, 1, 0], speed: 2 }]), zeros(Body, 2)];
  blank.at(1).speed.set(5);
  blank.at(0).place.set(1, 2, 3);
  for (const bodies of [given, blank]) advance(bodies, uniform(Frame, { time: 2 }));
  equal([(await given.read())[0].height(), (await blank.read()).map((body) => body.height())], [5, [2, 10]]);
  equal([blank.at(1).place.get(), blank.at(1).speed.get()], [[0, 10, 0], 5]);
  // @ts-expect-error
  refuses('advance: `all` must be a Buffer of Body, not of Frame', () => advance(zeros(Frame, 1), new Frame()));
}

export async function setAndResizeReplaceTheContents(): Promise<void> {
  const xs = array(f32(1, 2, 3));
  const before = sum(xs);
  xs.at(0).set(10);
  xs.resize(4);
  const padded = sum(xs);
  xs.resize(1);
  equal([xs.length, xs.at(0).get(), await before.read(), await padded.read()], [1, 10, [6], [15]]);
  xs.set([7, 8]);
  equal([xs.length, await xs.read()], [2, [7, 8]]);
  refuses('at(2) is outside a length of 2', () => xs.at(2), RangeError);
}

export async function aCallSeesTheValuesAsTheyAreThen(): Promise<void> {
  const [bodies, now] = [array(Body, [{ place: [0, 0, 0], speed: 1 }]), uniform(Frame)];
  for (const time of [1, 10]) {
    now.time.set(time);
    advance(bodies, now);
  }
  now.set({ time: 0, lights: [{}, { mode: 'sun' }] });
  advance(bodies, now);
  now.lights.at(1).mode.set('spot');
  equal([(await bodies.read())[0].height(), now.lights.at(1).mode.get(), now.view.get()], [111, 'spot', [0, 0, 0, 0]]);
  // @ts-expect-error
  refuses('`value.tim` is no field', () => now.set({ tim: 1 }));
}

export async function aWriteThroughAViewNeedsItsMark(): Promise<void> {
  const bodies = zeros(Body, 2);
  const place = bodies.at(1).place.get();
  place[1] = 4;
  bodies.needsUpdate = true;
  bodies.at(1).speed.set(1);
  advance(bodies, uniform(Frame, { time: 1 }));
  equal([(await bodies.read())[1].height(), place], [5, [0, 5, 0]]);
}

export async function whatACallWritesIsOutOfReachUntilItIsRead(): Promise<void> {
  const xs = array(f32(2, 4));
  const first = xs.at(0);
  const nothing: void = divide(xs, 2);
  const uses = [
    () => first.get(),
    () => first.set(1),
    () => xs.set([1]),
    () => xs.resize(1),
    () => (xs.needsUpdate = true),
  ];
  uses.forEach((use) => refuses('until its read()', use));
  equal([nothing, await xs.read(), first.get()], [undefined, [1, 2], 1]);
}

export async function aResultIsABufferAtOnce(): Promise<void> {
  const xs = array(f32(1, 3, 4));
  const total: Buffer<Float> = sum(xs);
  divide(xs, total);
  const { range, ends, isFlat } = shader.summarize(xs);
  const points = array(f32(0, 0, 1, 1));
  shader.shift(points, range);
  equal([total.length, range.length, ends.length], [1, 1, 2]);
  equal([await total.read(), await isFlat.read(), await points.read()], [[8], [0], [0.125, 0.5, 1.125, 1.5]]);
  equal(
    [await ends.read(), ends.at(1).get()],
    [
      [0.125, 0.125, 0.125, 0.5, 0, 1],
      [0.5, 0, 1],
    ],
  );
  refuses('divide: `by` must be a Buffer of one element, not of 3', () => divide(f32(1), xs));
}

export async function aResultMayBoundTheNextLoop(): Promise<void> {
  const out = array(3, 'u32');
  number(countOdd(array(Uint32Array.of(1, 2, 3))), out);
  equal(await out.read(), [1, 2, 0]);
  const plain = f32(6);
  equal([await divide(plain, sum(array(f32(1, 2)))), plain], [undefined, [2]]);
}

export function resultsPassWithinFuse(): Promise<void> {
  return withDevice({}, async (device) => {
    using _ = device.use();
    const [xs, counts, out] = [array(f32(1, 3)), array(Uint32Array.of(1, 1, 2)), array(3, 'u32')];
    const report = await device.fuse(() => {
      divide(xs, sum(xs));
      number(countOdd(counts), out);
    });
    equal(
      [await xs.read(), await out.read()],
      [
        [0.25, 0.75],
        [1, 2, 0],
      ],
    );
    equal(
      report.groups.reduce((all, group) => all + group.dispatches, 0),
      report.dispatches,
    );
    equal(
      [report.groups.some((group) => group.tier === device.tier), report.dispatches > 0],
      [true, device.tier !== 'cpu'],
    );
  });
}

export async function aFailedCallThrowsOnceAndSpoilsWhatItWrites(): Promise<void> {
  const [four, out, other] = [countOdd(array([1, 1, 1, 1])), array(3, 'u32'), array(f32(1))];
  const failure = 'number: `out` has 3 elements';
  number(four, out);
  await rejects(failure, other.read());
  equal(await other.read(), [1]);
  await rejects(failure, out.read());
  refuses(failure, () => countOdd(out));
  out.resize(4);
  number(four, out);
  equal(await out.read(), [1, 2, 3, 4]);
}

export function orTheNextCallThrowsIt(): Promise<void> {
  return withDevice({}, async (device) => {
    using _ = device.use();
    const out: Buffer<u32> = array(1, 'u32');
    number(countOdd(array([1, 1])), out);
    await device.wait();
    refuses('number: `out` has 1 element', () => sum(f32(1)));
    out.set([5]);
    equal([await sum(f32(1)), await out.read()], [1, [5]]);
  });
}

export function usesNestAndChooseTheOwner(): Promise<void> {
  refuses('texture() needs a device in use', () => texture({ size: [1, 1], format: 'r32float' }));
  return withDevice({}, (outer) =>
    withDevice({ prefer: ['cpu'] }, async (inner) => {
      const now = uniform(Frame, { time: 1 });
      using _ = outer.use();
      const use = inner.use();
      const [inside, picture] = [
        array(Body, [{ place: [0, 0, 0], speed: 2 }]),
        texture({ size: [1, 1], format: 'r32float' }),
      ];
      const divisor = array(f32(2));
      use.dispose();
      const outside = array(Body, [{ place: [0, 0, 0], speed: 3 }]);
      await inner.fuse(() => advance(inside, now));
      await outer.fuse(() => advance(outside, now));
      equal([(await inside.read())[0].height(), (await outside.read())[0].height(), await picture.read()], [2, 3, [0]]);
      refuses('divide: `by` belongs to another device', () => divide(array(f32(1)), divisor));
    }),
  );
}

export function disposedDataIsRefused(): void {
  const [xs, now] = [array(f32(1)), uniform(Frame)];
  {
    using held = xs;
    equal(held.length, 1);
  }
  now.dispose();
  refuses('sum: `xs` was disposed', () => sum(xs));
  refuses('read() was called after dispose()', () => xs.read());
  refuses('advance: `now` was disposed', () => advance(zeros(Body, 1), now));
  refuses('after dispose()', () => now.time.get());
}

export async function exportedBindingsAreBuffersAndUniforms(): Promise<void> {
  const { bodies, frame, twins } = shader;
  refuses('needs a resize() or a set()', () => bodies.read());
  refuses('needs a resize() or a set()', () => bodies.at(0));
  bodies.resize(2);
  bodies.at(1).speed.set(3);
  frame.time.set(2);
  frame.place.get()[2] = 1;
  frame.needsUpdate = true;
  shader.rise({ bodies, frame }, 1);
  twins.at(0).speed.set(8);
  shader.brake({ twins }, 1);
  equal(
    [(await bodies.read()).map((it) => it.height()), (await twins.read()).map((it) => it.speed)],
    [
      [1, 7],
      [4, 0],
    ],
  );
  refuses('the binding has 2 elements, and cannot have 3', () => twins.resize(3));
  for (const binding of [bodies, frame]) refuses('cannot be disposed', () => binding.dispose());
  const unusable: never[] = [shader.odd, shader.weights];
  refuses('the field `set` would hide a member', unusable[0]);
  refuses('weights: a host cannot use it', unusable[1]);
}

export async function aDoubleKeepsItsBitsOnTheHost(): Promise<void> {
  const xs = array(Float64Array.of(1, 2));
  shader.halve(xs);
  await xs.read();
  xs.at(0).set(0.1);
  equal(await xs.read(), [0.1, 1]);
}
