// What is particular to the WebGL2 tier. The browser has no WebGPU.

import 'typeshade/fuse';
import { createDevice } from 'typeshade/runtime';
import type { Device, TierName } from 'typeshade/runtime';
import { contains, equal, rejects } from './expect.ts';
import { drawn } from './spy.ts';
import { addIndex, gather, mark, reds, remember, reverseAndCount, total } from './work.shade.ts';

async function on<T>(prefer: TierName[], work: (device: Device) => Promise<T>): Promise<T> {
  const device = await createDevice({ prefer });
  return work(device).finally(() => device.dispose());
}

/** Numbers that are the same in every run. */
function scrambled(length: number): Uint32Array<ArrayBuffer> {
  return Uint32Array.from({ length }, (_, at) => Math.imul(at ^ (at >>> 7), 0x9e37_79b1) >>> 0);
}

function firstDifference(got: Uint32Array, want: Uint32Array): number {
  return want.findIndex((it, at) => it !== got[at]);
}

export async function anArrayMayBeLongerThanARow(): Promise<void> {
  for (const length of [2047, 2048, 2049, 600_001]) {
    const [from, out] = [scrambled(length), new Uint32Array(length)];
    await on(['webgl2'], (device) => gather(length - 1, device.array(from), out));
    equal(firstDifference(out, from.reverse()), -1);
  }
}

export async function aSumHasTheBitsOfTheCpu(): Promise<void> {
  for (const length of [1, 256, 257, 65_537, 512 * 512 * 4, 2_100_000]) {
    const xs = Float32Array.from(scrambled(length), (word) => (word / 2 ** 32 - 0.4) * 2 ** (word % 20));
    const sum = (tier: TierName): Promise<number> => on([tier], (device) => total(device.array(xs)));
    const { result, draws, downloaded } = await drawn(() => sum('webgl2'));
    equal([result, new Set(draws), downloaded], [await sum('cpu'), ['total'], 1]);
    // The data tells one order from another.
    if (length > 257) equal(result === xs.reduce((left, right) => Math.fround(left + right)), false);
  }
}

export async function aResidentArrayStaysInItsTextureUntilTheCpuNeedsIt(): Promise<void> {
  await on(['webgl2', 'cpu'], async (device) => {
    const xs = device.array(Uint32Array.of(1, 2, 3));
    const steps = await drawn(async () => {
      for (let step = 0; step < 3; step++) addIndex(2, xs);
      await device.wait();
    });
    equal([steps.draws.length, steps.uploaded, steps.downloaded], [3, 3, 0]);

    const seen = new Set<number>();
    const moved = await drawn(() => remember(xs, seen));
    equal([seen, moved.draws, moved.downloaded], [[8, 23, 38], [], 3]);
    addIndex(1, xs);
    equal(await xs.read(), [8, 24, 40]);
  });
}

export async function aCallWithASetSaysWhyItLeavesTheTier(): Promise<void> {
  const attempt = (device: Device): Promise<void> => remember(device.array(Uint32Array.of(1)), new Set());
  await rejects('webgl2: `seen` is a `Set<u32>`', on(['webgl2'], attempt));
}

export async function onlyTheAuthoredWorkgroupRunsThere(): Promise<void> {
  await on(['webgl2', 'cpu'], async (device) => {
    const out = device.array(3, 'u32');
    const report = await device.fuse(() => mark({ out }, 1, { constants: { LANES: 2 } }));
    equal([report.tier, await out.read()], ['cpu', [2, 2, 0]]);
    contains(report.groups[0].why, '`LANES` shapes the workgroup');
    // Writes past the end are dropped.
    const authored = await device.fuse(() => mark({ out }, 1));
    equal([authored.tier, await out.read()], ['webgl2', [64, 64, 64]]);
  });
}

export async function aLargeDispatchRunsInBatches(): Promise<void> {
  const keys = scrambled(64 * 5000);
  const [bins, want, out] = [new Uint32Array(7), new Uint32Array(7), new Uint32Array(keys.length)];
  await on(['webgl2'], (device) => {
    const indirect = device.array(Uint32Array.of(0, 5000, 1, 1));
    return reverseAndCount({ keys, bins, out }, { indirect, offset: 1 });
  });
  keys.forEach((key) => want[key % 7]++);
  equal([bins, firstDifference(out, keys.reverse())], [want, -1]);
}

export async function anEntryLoadsFromAnImage(): Promise<void> {
  const photo = new ImageData(Uint8ClampedArray.from([10, 20, 30, 40].flatMap((red) => [red, 0, 0, 255])), 2);
  await on(['webgl2'], async (device) => {
    const out = device.array(4, 'u32');
    await reds({ photo, out }, 1);
    equal(await out.read(), [10, 20, 30, 40]);
  });
}

export async function aLostContextRejects(): Promise<void> {
  await on(['webgl2', 'cpu'], async (device) => {
    const [xs, contexts] = [device.array(Uint32Array.of(1)), new Set<WebGL2RenderingContext>()];
    await drawn(() => (addIndex(2, xs), device.wait()), contexts);
    const waiting = xs.read();
    contexts.forEach((gl) => gl.getExtension('WEBGL_lose_context')?.loseContext());
    await rejects('context was lost', waiting);
    await rejects('context was lost', total(device.array(Float32Array.of(1))));
    await rejects('context was lost', device.wait());
    contains((await device.lost).message, 'context was lost');
  });
  equal(await on(['webgl2'], (device) => total(device.array(Float32Array.of(1, 2)))), 3);
}
