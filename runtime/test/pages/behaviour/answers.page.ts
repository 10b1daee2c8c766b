// A call gives the answer of its text run in order, or fails. Each test takes the best tier of the machine.

import { fuse } from 'typeshade/fuse';
import { resident } from 'typeshade/runtime';
import type { TierName } from 'typeshade/runtime';
import * as shader from './answers.shade.ts';
import { f32, withDevice } from './devices.ts';
import { equal, refuses, rejects } from './expect.ts';

export function oneArrayUnderTwoNamesIsRefused(): void {
  const a = f32(1, 2, 3);
  refuses('two: `b` is also passed as `a`', () => shader.two(a, a));
  refuses('two: `b` overlaps `a`', () => shader.two(a.subarray(0, 2), a.subarray(1)));
  refuses('count: `out` is also passed as `a`, and the call writes `out`', () => shader.count(a, a));
  refuses('`out` is also passed as `a`', () => shader.writeThenRead(a, a));
  refuses('`out` overlaps `a`', () => shader.add(a.subarray(0, 2), f32(0, 0), a.subarray(1)));
  const s = new Set<number>();
  refuses('sets: `t` is also passed as `s`', () => shader.sets(Uint32Array.of(1, 2), s, s));
  const cells = [{ heat: 1 }, { heat: 2 }];
  refuses('`cells` is also passed as `sources`', () => shader.warm(cells, cells));
  refuses('`cells[1]` is also passed as `sources[0]`', () => shader.warm(cells.slice(1), cells));
  refuses('`cells[1]` is also passed as `cells[0]`', () => shader.warm([{ heat: 1 }], [cells[0], cells[0]]));
  equal([a, s, cells], [[1, 2, 3], [], [{ heat: 1 }, { heat: 2 }]]);
}

export async function sharingThatCannotShowIsAllowed(): Promise<void> {
  const a = f32(1, 2, 3, 4);
  await shader.two(a.subarray(0, 2), a.subarray(2));
  equal(a, [2, 3, 6, 8]);
  await shader.add(a, a, a);
  equal(a, [4, 6, 12, 16]);
  const [source, cells] = [{ heat: 1 }, [{ heat: 2 }]];
  await shader.warm([source, source], cells);
  equal(cells, [{ heat: 3 }]);
}

export async function doublesThatAreNotWrittenKeepTheirBits(tier: TierName): Promise<void> {
  const given = [0, 1e40, 1e-50, 0.1, -0];
  const bits = (numbers: Float64Array): unknown => new Uint32Array(numbers.buffer);
  const want = bits(Float64Array.from(given).fill(1, 0, 1));
  await withDevice({ prefer: [tier === 'webgpu' ? tier : 'cpu'] }, async (device) => {
    const [plain, kept] = [Float64Array.from(given), device.array(Float64Array.from(given))];
    await shader.setFirst(plain);
    shader.setFirst(kept);
    shader.setFirst(kept);
    equal([bits(plain), bits(await kept.read())], [want, want]);
  });
}

export async function doublesBeyondAGpuMoveTheCall(): Promise<void> {
  const out = new Float64Array(2);
  await shader.copy64(Float64Array.of(1e40, 1e-50), out);
  equal(out, [1e40, 1e-50]);
  await shader.fill64(1e300, out);
  equal(out, [1e300, 1e300]);
  await shader.raise({ start: 1 }, out);
  equal(out, [2, 2]);

  const kept = resident(Float64Array.of(0, 1e40));
  shader.setFirst(kept);
  await shader.copy64(kept, out);
  equal(out, [1, 1e40]);
}

export async function doublesBeyondARequiredGpuFailUntilTheyAreOverwritten(tier: TierName): Promise<void> {
  if (tier !== 'webgpu') return;
  await withDevice({ prefer: [tier] }, async (device) => {
    const [kept, out] = [device.array(Float64Array.of(1e40, 1e-50)), new Float64Array(2)];
    await rejects('`a` holds 1e+40', shader.copy64(kept, out));
    shader.fill64(0, kept);
    await shader.copy64(kept, out.fill(7));
    equal(out, [0, 0]);
  });
}

export async function aPushThatDoesNotFitFails(): Promise<void> {
  const message = 'positives: `out` has room for 1 element, but the call pushed 3';
  await rejects(message, shader.positives(f32(1, 2, 4), f32(0)), RangeError);

  const [out, copy] = [resident(1, 'f32'), resident(1, 'f32')];
  shader.positives(f32(1, 2, 4), out);
  shader.add(out, f32(0), copy);
  await rejects(message, out.read());
  await rejects(message, copy.read());

  out.write(f32(0));
  await fuse(() => shader.positives(f32(-1, 2), out));
  equal(await out.read(), [2]);
  await rejects(
    message,
    fuse(() => shader.positives(f32(1, 2, 4), out)),
  );
}

export function twoPushedArraysCannotShareALength(): void {
  const length = resident(1, 'u32');
  const [first, second] = [0, 1].map(() => ({ array: resident(1, 'f32'), length }));
  refuses('`second` keeps its length where `first` does', () => shader.twice(f32(1), first, second));
}
