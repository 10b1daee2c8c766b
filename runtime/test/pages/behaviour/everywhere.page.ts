// What holds on every machine. Each test takes the best tier of the machine.

import { fuse } from 'typeshade/fuse';
import { configure, createDevice, resident } from 'typeshade/runtime';
import type { Device, TierName } from 'typeshade/runtime';
import * as arrays from './arrays.shade.ts';
import { f32, pixels, withDevice } from './devices.ts';
import { gradient, mark, meet } from './entries.shade.ts';
import { equal, refuses, rejects } from './expect.ts';

export function plainFunctionsAreSynchronousAndRound(): void {
  equal([arrays.add(0.1, 0.2), arrays.add(2 ** 24)], [Math.fround(0.3), 2 ** 24]);
  const side: arrays.Side = arrays.other('left');
  equal(side, 'right');
  const body: arrays.Body = { position: [1, 2, 3], mass: 1 };
  const result = arrays.heavier(body, 2);
  equal([body.mass, result.mass, result.position === body.position], [1, 3, false]);
}

export function constantsAreFrozenCopies(): void {
  equal([arrays.GOLDEN, arrays.UP, arrays.Phase.Liquid], [1.618033988749895, [0, 1, 0], 4]);
  equal([arrays.UP, arrays.Phase].map(Object.isFrozen), [true, true]);
}

export function otherExportsSayWhyTheyCannotBeUsed(): void {
  // @ts-expect-error: it is `never`
  refuses('first: a host cannot use it, because it is generic', () => arrays.first(1, 2));
}

export function wrongArgumentsAreNamed(): void {
  const out = f32(9, 9);
  // @ts-expect-error: too few
  refuses('double: takes 2 arguments, not 1', () => arrays.double(out));
  // @ts-expect-error: no typed array
  refuses('double: `xs` must be a Float32Array, not an array of 2', () => arrays.double([1, 2], out));
  // @ts-expect-error: another element
  refuses('`xs` must hold a Float32Array, not a Uint32Array', () => arrays.double(resident(2, 'u32'), out));
  // @ts-expect-error: no such key
  refuses('other: `side` must be one of "left", "right", not "up"', () => arrays.other('up'));
  // @ts-expect-error: a short vector
  refuses('`bodies[0].position` must be an array of 3', () => arrays.fall([{ position: [1, 2], mass: 1 }]));
  refuses('`extra` must be a whole number from 0 to 4294967295, not -1', () =>
    arrays.heavier({ position: [0, 0, 0], mass: 0 }, -1),
  );
  refuses('double: `out` has 2 elements, but a loop writes `out[2]`', () => arrays.double(f32(1, 2, 3), out));
  refuses('`points` holds vectors of 3', () => arrays.lift(out, [0, 0, 0]));
  refuses('`seen.keys()` must be a whole number', () => arrays.collect(new Int32Array(1), new Set([0.5])));
  equal(out, [9, 9]);
}

export function wrongEntryArgumentsAreNamed(): void {
  const bindings = { marks: new Uint32Array(4), visits: new Uint32Array(1) };
  // @ts-expect-error: a binding is missing
  refuses('mark: `visits` must be a Uint32Array, not undefined', () => mark({ marks: bindings.marks }, 1));
  // @ts-expect-error: it reaches no such binding
  refuses('`bindings` has the unknown name `look`', () => mark({ ...bindings, look: 1 }, 1));
  // @ts-expect-error: no such override
  refuses('`constants` has the unknown name `WIDTH`', () => mark(bindings, 1, { constants: { WIDTH: 2 } }));
  refuses('`constants.LANES` must be at least 1', () => mark(bindings, 1, { constants: { LANES: 0 } }));
  refuses('`workgroups` must be a whole number', () => mark(bindings, 1.5));
}

export async function misusedResidentsAreRefused(): Promise<void> {
  const [xs, gone] = [resident(2, 'f32'), resident(2, 'f32')];
  gone.destroy();
  refuses('`out` is also passed as `xs`', () => arrays.double(xs, xs));
  refuses('`out` was destroyed', () => arrays.double(xs, gone));
  refuses('after destroy()', () => gone.read());
  refuses('from 1 to 4294967295, not 0', () => resident(0, 'f32'));
  const device = await createDevice();
  const theirs = device.array(2, 'f32');
  refuses('`out` belongs to another device', () => arrays.double(xs, theirs));
  await device.dispose();
  refuses('disposed', () => arrays.total(theirs));
  refuses('disposed', () => device.array(1, 'u32'));
}

export async function arraysAreWrittenInPlace(): Promise<void> {
  const memory = f32(7, 1, 2, 3, 4, 5, 6, 7);
  await arrays.lift(memory.subarray(1, 7), [10, 20, 30]);
  equal(memory, [7, 11, 22, 33, 14, 25, 36, 7]);

  const position: [number, number, number] = [0, 10, 0];
  const bodies = [1, 2].map((mass) => ({ position, mass }));
  const [light, heavy] = bodies;
  await arrays.fall(bodies);
  equal(
    [light.position, heavy.position],
    [
      [0, 9, 0],
      [0, 8, 0],
    ],
  );
  equal(await arrays.total(f32()), 0);
}

export async function callsRunInOrderWithoutAwait(): Promise<void> {
  const [a, b, c] = [f32(1, 2), f32(0, 0), f32(0, 0)];
  const seen = new Set([5]);
  const calls = [arrays.double(a, b), arrays.runningTotal(b), arrays.double(b, c), arrays.total(c)];
  const sizes = [arrays.collect(Int32Array.of(3, -1, 3), seen), arrays.collect(Int32Array.of(0, 5), seen)];
  equal([(await Promise.all(calls))[3], await Promise.all(sizes), seen], [16, [3, 4], [5, 3, -1, 0]]);
}

export async function aQueuedCallKeepsItsArguments(): Promise<void> {
  const [input, sums] = [f32(0, 0), resident(2, 'f32')];
  for (const value of [1, 10, 100]) {
    const returned: void = arrays.accumulate(input.fill(value), sums);
    equal(returned, undefined);
  }
  const before = sums.read();
  sums.write(f32(1, 2, 3));
  arrays.accumulate(f32(1, 1, 1), sums);
  equal(
    [await before, await sums.read()],
    [
      [111, 111],
      [2, 3, 4],
    ],
  );
}

export async function dataMovesBetweenTiersAndLayouts(): Promise<void> {
  const [xs, ys] = [resident(f32(1, 2, 3)), resident(3, 'f32')];
  arrays.double(xs, ys);
  arrays.runningTotal(ys);
  arrays.lift(ys, [1, 1, 1]);
  arrays.accumulate(xs, ys);
  equal(await ys.read(), [4, 9, 16]);

  const bodies = resident<arrays.Body[]>([{ position: [0, 5, 0], mass: 2 }]);
  arrays.fall(bodies);
  arrays.fall(bodies);
  equal(await bodies.read(), [{ position: [0, 1, 0], mass: 2 }]);
}

export async function pushesAppendAfterAGivenLength(): Promise<void> {
  const kept = { array: resident(Int32Array.of(9, 0, 0, 0)), length: resident(Uint32Array.of(77, 1)), offset: 1 };
  arrays.keepPositive(Int32Array.of(1, -2, 3), kept);
  arrays.keepPositive(Int32Array.of(4, 5), kept);
  equal(
    [await kept.array.read(), await kept.length.read()],
    [
      [9, 1, 3, 4],
      [77, 5],
    ],
  );
}

export async function entriesTakeConstantsAndIndirectCounts(): Promise<void> {
  const bindings = { marks: new Uint32Array(6), visits: new Uint32Array(1) };
  await mark(bindings, [1, 2]);
  await mark(bindings, 3, { constants: { LANES: 2, STEP: 10 } });
  await mark(bindings, 0);
  equal(bindings.visits, [14]);
  bindings.marks.fill(0);
  await mark(bindings, { indirect: resident(Uint32Array.of(9, 1, 1, 1)), offset: 1 }, { constants: { STEP: 5 } });
  equal(bindings, { marks: [5, 5, 5, 5, 0, 0], visits: [18] });
}

export async function bothFlavoursOfDoublesKeepTheirDigits(): Promise<void> {
  for (const fp64Flavor of ['float', 'integer'] as const) {
    await withDevice({ fp64Flavor }, async (device) => {
      const xs = device.array(Float64Array.of(1, 2 ** 10));
      arrays.nudge(xs, 2 ** -30);
      equal(await xs.read(), [1 + 2 ** -30, 2 ** 10 + 2 ** -30]);
    });
  }
}

export function kernelsLoadImagesAndStoreTexels(): Promise<void> {
  return withDevice({}, async (device) => {
    const image = new ImageData(Uint8ClampedArray.of(255, 0, 55, 255, 0, 100, 255, 255), 1, 2);
    const [once, twice] = [0, 1].map(() => device.texture({ size: [1, 2], format: 'rgba8unorm', storage: true }));
    refuses('`out` is 1 by 2, but the loop needs', () => arrays.invert(image, once, 2, 2));
    arrays.invert(image, once, 1, 2);
    arrays.invert(once, twice, 1, 2);
    equal([await once.read(), await twice.read()], [[0, 255, 200, 255, 255, 155, 0, 255], image.data]);
  });
}

export async function aFragmentEntryDrawsAnOpaqueFrameFromTheTop(): Promise<void> {
  const canvas = new OffscreenCanvas(2, 2);
  await gradient(canvas, { look: { size: [2, 2], blue: 0.2 } });
  equal(pixels(canvas), [
    [0, 0, 0, 255],
    [255, 0, 51, 255],
    [0, 255, 51, 255],
    [255, 255, 51, 255],
  ]);
}

export async function aRequiredTierNeverFallsBack(tier: TierName): Promise<void> {
  try {
    configure({ prefer: ['webgpu'] });
    await rejects(
      tier === 'webgpu' ? 'runningTotal: no tier can run this call' : 'webgpu: there is no',
      arrays.runningTotal(f32(1)),
    );
    configure({ prefer: ['cpu'] });
    await rejects('cpu: it reaches `workgroupBarrier`', meet({ marks: new Uint32Array(2) }, 1), TypeError);
  } finally {
    configure({ prefer: undefined });
  }
  const device = await createDevice();
  equal([device.tier, device.skipped.length], [tier, ['webgpu', 'webgl2', 'cpu'].indexOf(tier)]);
  await device.dispose();
}

export function aFailedQueuedCallSpoilsWhatItWrites(): Promise<void> {
  return withDevice({ prefer: ['cpu'] }, async (device) => {
    const marks = device.array(2, 'u32');
    const visits = device.array(1, 'u32');
    meet({ marks }, 1);
    mark({ marks, visits }, 1);
    await rejects('meet: no tier can run', marks.read());
    await rejects('meet: no tier can run', visits.read());
    marks.write(Uint32Array.of(1, 2));
    equal(await marks.read(), [1, 2]);
  });
}

export async function theBodyOfFuseOnlyRecords(): Promise<void> {
  const [xs, ys] = [resident(f32(1, 2)), resident(2, 'f32')];
  const refusedAfterACall = (part: string, attempt: () => unknown): Promise<void> =>
    rejects(
      part,
      fuse(() => void [arrays.double(xs, ys), attempt()]),
      TypeError,
    );
  await refusedAfterACall('`out` is written, so in the body of fuse() it must be resident', () =>
    arrays.double(xs, f32(0, 0)),
  );
  await refusedAfterACall('read() is not allowed', () => xs.read());
  await refusedAfterACall('write() is not allowed', () => xs.write(f32(1)));
  await refusedAfterACall('destroy() is not allowed', () => xs.destroy());
  await refusedAfterACall('draws', () => gradient(new OffscreenCanvas(1, 1), { look: { size: [1, 1], blue: 0 } }));
  await withDevice({}, (device) => refusedAfterACall('another device', () => arrays.total(device.array(1, 'f32'))));
  await rejects(
    'synchronous',
    fuse(async () => arrays.double(xs, ys)),
    TypeError,
  );
  equal(await ys.read(), [0, 0]);

  let sum: Promise<number> | undefined;
  await fuse((scope) => {
    const between = scope.scratch(2);
    arrays.double(xs, between);
    arrays.double(between, ys);
    sum = arrays.total(ys);
  });
  equal([await ys.read(), await sum], [[4, 8], 12]);
}

export async function chunksGrowWithinTheBudgetAndShrinkOverIt(): Promise<void> {
  const sizes = async (device: Device): Promise<number[]> => {
    const [xs, ys] = [device.array(100_000, 'f32'), device.array(100_000, 'f32')];
    const first = device.chunkSize('copy', 1000, 10);
    const { chunk } = await device.fuse(() => arrays.double(xs, ys), { chunk: { key: 'copy', units: 100 } });
    equal([chunk?.key, chunk?.units], ['copy', 100]);
    return [first, device.chunkSize('copy', 1000, 10), device.chunkSize('copy', 300), device.chunkSize('other', 5)];
  };
  await withDevice({ timeBudgetMs: 1e9 }, async (device) => equal(await sizes(device), [10, 400, 300, 1]));
  await withDevice({ timeBudgetMs: 1e-9 }, async (device) => equal(await sizes(device), [10, 10, 1, 1]));
}
