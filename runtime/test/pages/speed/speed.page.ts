// Times calls through the runtime. `bench.ts` prints the figures.

import { createDevice } from 'typeshade/runtime';
import type { TierName } from 'typeshade/runtime';
import * as shade from './routines.shade.ts';

type Work = () => unknown;
type Floats = Float32Array<ArrayBuffer>;

const RUNS = 11;

/** The shortest time, in milliseconds, of each. They take turns, so that a busy machine slows all alike. */
async function shortest(...works: Work[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let run = 0; run < RUNS; run++) {
    for (const [at, work] of works.entries()) {
      const start = performance.now();
      await work();
      times[at].push(performance.now() - start);
    }
  }
  return times.map((it) => Math.min(...it));
}

const filled = (length: number): Floats => Float32Array.from({ length }, (_, at) => ((at * 7919) % 1009) / 1009);

function sum(xs: Floats): number {
  let total = 0;
  for (let i = 0; i < xs.length; i++) total += xs[i];
  return total;
}

function update(k: number, ys: Floats): void {
  for (let i = 0; i < ys.length; i++) ys[i] = ys[i] * k;
}

function product(a: Floats, b: Floats, c: Floats, n: number): void {
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      let s = 0;
      for (let k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
      c[i * n + j] = s;
    }
  }
}

function blur(a: Floats, c: Floats, n: number): void {
  for (let y = 0; y < n; y++) {
    for (let x = 0; x < n; x++) {
      let s = 0;
      for (let dy = -1; dy <= 1; dy++) {
        for (let dx = -1; dx <= 1; dx++)
          s += a[Math.min(Math.max(y + dy, 0), n - 1) * n + Math.min(Math.max(x + dx, 0), n - 1)];
      }
      c[y * n + x] = s / 9;
    }
  }
}

/** For each routine, the CPU tier with plain arrays, and then the same loop in JavaScript. */
export async function besidePlainLoops(): Promise<Record<string, number[]>> {
  const [long, a, b, c] = [4_000_000, 300 * 300, 300 * 300, 300 * 300].map(filled);
  const [image, blurred] = [1000 * 1000, 1000 * 1000].map(filled);
  return {
    sum: await shortest(
      () => shade.sum(long),
      () => sum(long),
    ),
    update: await shortest(
      () => shade.update(1.001, long),
      () => update(1.001, long),
    ),
    product: await shortest(
      () => shade.product(a, b, c, 300),
      () => product(a, b, c, 300),
    ),
    blur: await shortest(
      () => shade.blur(image, blurred, 1000),
      () => blur(image, blurred, 1000),
    ),
  };
}

/** Routines on resident arrays, each with the wait for it. */
export async function onResidentArrays(tier: TierName): Promise<Record<string, number[]>> {
  const device = await createDevice({ prefer: [tier] });
  const [side, length] = [256, 1 << 20];
  const [a, b, c] = [0, 1, 2].map(() => device.array(filled(length)));
  const [words, sums, bins, us, next] = [length, length, 256, 64, 64].map((it) => device.array<Uint32Array>(it, 'u32'));
  const works: Record<string, Work> = {
    update: () => shade.update(1, c),
    sum: () => shade.sum(a),
    histogram: () => shade.histogram(a, bins),
    filter: () => shade.filter(a, c),
    prefixSum: () => shade.prefixSum(words, sums),
    argmax: () => shade.argmax(a),
    product: () => shade.product(a, b, c, side),
    blur: () => shade.blur(a, c, 4 * side),
    transpose: () => shade.transpose(a, c, 4 * side),
    timesVector: () => shade.timesVector(a, b, c, 4 * side),
    softmax: () => shade.softmax(a, c, 4 * side),
    '1,000 steps': () => shade.timeLoop(us, next, 1000),
  };
  const times: Record<string, number[]> = {};
  for (const [name, work] of Object.entries(works))
    times[name] = await shortest(async () => (await work(), device.wait()));
  device.dispose();
  return times;
}
