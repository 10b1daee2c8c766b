// What a host's calls cost at the API of each GPU tier: uploads, dispatches and downloads.

import { array, uniform, zeros } from 'typeshade/runtime';
import type { Device } from 'typeshade/runtime';
import { double, total } from './arrays.shade.ts';
import { Body, Frame, divide, rise, sum, summarize } from './buffers.shade.ts';
import { withDevice } from './devices.ts';
import { bump, mark } from './entries.shade.ts';
import { equal } from './expect.ts';
import { counted, drawn } from './spy.ts';
import { diffuse, offset } from './steps.shade.ts';

const LENGTH = 512;
const BYTES = 4 * LENGTH;
const ROUNDS = 5;

/** Uniforms and the totals of a reduction are smaller than this. */
const large = (sizes: number[]): number[] => sizes.filter((size) => size > 256);

/** Each round doubles the values and takes 1 off, so that 2 becomes 33. */
async function bounce(device: Device): Promise<[number, number]> {
  const [values, doubled] = [device.array(new Float32Array(LENGTH).fill(2)), device.array(LENGTH, 'f32')];
  for (let round = 0; round < ROUNDS; round++) {
    double(values, doubled);
    offset(-1, doubled, values);
  }
  return [await total(values), (await values.read())[LENGTH - 1]];
}

export function aResidentArrayGoesUpOnceAndComesBackOnce(): Promise<void> {
  return withDevice({}, async (device) => {
    const { uploads, downloads, dispatches, result } = await counted(() => bounce(device));
    equal(result, [33 * LENGTH, 33]);
    equal([large(uploads), large(downloads), downloads.length], [[BYTES], [BYTES], 2]);
    // The reduction has two levels.
    equal(dispatches.length, 2 * ROUNDS + 2);
  });
}

export function soDoesOneInATexture(): Promise<void> {
  return withDevice({ prefer: ['webgl2'] }, async (device) => {
    const { draws, uploaded, downloaded, result } = await drawn(() => bounce(device));
    equal(result, [33 * LENGTH, 33]);
    equal([[...new Set(draws)], uploaded, downloaded], [['double', 'offset', 'total'], LENGTH, LENGTH + 1]);
  });
}

export async function aPlainArrayThatIsOnlyReadDoesNotComeBack(): Promise<void> {
  const { uploads, downloads, result } = await counted(() => total(new Float32Array(LENGTH).fill(1)));
  equal([result, large(uploads), large(downloads)], [LENGTH, [BYTES], []]);
}

export function anEntryWithOtherConstantsIsOneDispatchAndOneSubmission(): Promise<void> {
  return withDevice({}, async (device) => {
    const bindings = { marks: device.array(16, 'u32'), visits: device.array(1, 'u32') };
    const constants = { LANES: 8, STEP: 3 };
    const counts = await counted(() => device.fuse(() => mark(bindings, 2, { constants })));
    const groups = [{ calls: ['mark'], fused: false, tier: 'webgpu', dispatches: 1, workgroupShapes: [[8, 1, 1]] }];
    equal([counts.result.dispatches, counts.result.submissions, counts.result.groups], [1, 1, groups]);
    equal([counts.dispatches, counts.submissions, counts.pipelines], [[[2, 1, 1]], 1, [constants]]);
    equal(await bindings.marks.read(), new Uint32Array(16).fill(3));
  });
}

export function onWebGl2AnEntryIsADrawAndOneMoreThatPlacesItsWrites(): Promise<void> {
  return withDevice({ prefer: ['webgl2'] }, async (device) => {
    const ones = device.array(new Uint32Array(8).fill(1));
    const { draws, result } = await drawn(() => {
      bump({ cells: ones }, 2);
      return ones.read();
    });
    equal([draws, result], [['bump', undefined], new Uint32Array(8).fill(2)]);
  });
}

export function aTimeLoopCostsOnlyItsDispatches(): Promise<void> {
  return withDevice({ prefer: ['webgpu'] }, async (device) => {
    const [cells, next] = [device.array(Uint32Array.of(0, 1, 2)), device.array(3, 'u32')];
    const { dispatches, submissions, bindGroups, uploads, result } = await counted(() => {
      diffuse(1000, cells, next);
      return cells.read();
    });
    equal(result, [499_501, 499_502, 499_500]);
    // One submission is the read's, and one upload the array's.
    equal([dispatches.length, submissions, bindGroups, uploads.length], [2000, 2, 2, 2]);
  });
}

export function aChainThroughBuffersReadsNothingBack(): Promise<void> {
  return withDevice({}, async (device) => {
    using _ = device.use();
    const xs = array(new Float32Array(LENGTH).fill(2));
    const { downloads, result } = await counted(async () => {
      divide(xs, sum(xs));
      const { range } = summarize(xs);
      await device.wait();
      return range;
    });
    equal([downloads, await result.read()], [[], [1 / LENGTH, 1 / LENGTH]]);
  });
}

export async function aChangedFieldUploadsOnlyItsRange(): Promise<void> {
  const [bodies, frame] = [zeros(Body, LENGTH), uniform(Frame, { time: 1 })];
  const step = async (): Promise<number> => {
    rise({ bodies, frame }, LENGTH / 8);
    return (await bodies.read())[7].height();
  };
  await step();
  bodies.at(7).speed.set(3);
  bodies.at(9).set({ place: [1, 2, 3], speed: 4 });
  frame.time.set(2);
  const changed = await counted(step);
  equal([changed.uploads, changed.result], [[4, 16, 4], 6]);
  frame.time.set(2);
  equal((await counted(step)).uploads, []);
}

export function fuseTimesItsGroupsWhereItCan(): Promise<void> {
  return withDevice({ features: ['timestamp-query'], prefer: ['webgpu'] }, async (device) => {
    const values = device.array(new Float32Array(1 << 16));
    const { groups } = await device.fuse(() => {
      void total(values);
      offset(1, values, device.array(1 << 16, 'f32'));
    });
    equal(
      groups.map(({ gpuTime = 0 }) => gpuTime > 0),
      [true, true],
    );
  });
}
