// Which calls share a dispatch on WebGPU, and why others do not.

import 'typeshade/fuse';
import type { Device, FuseReport, Resident } from 'typeshade/runtime';
import { double, fall, runningTotal, total } from './arrays.shade.ts';
import type { Body } from './arrays.shade.ts';
import { f32, withDevice } from './devices.ts';
import { mark } from './entries.shade.ts';
import { contains, equal } from './expect.ts';
import { counted } from './spy.ts';
import { copyNarrowly, copySome, heights, offset, reverse, square } from './steps.shade.ts';

const LENGTH = 300;

/** WebGPU raises the limit for all stages to the highest of those for single ones. */
const EIGHT_BUFFERS = {
  maxStorageBuffersPerShaderStage: 8,
  maxStorageBuffersInVertexStage: 8,
  maxStorageBuffersInFragmentStage: 8,
};

type Calls = (arrays: Resident<Float32Array>[], device: Device) => Promise<number> | void;

/** Makes the calls apart and then fused, each time on ten new arrays, of which the first holds 0, 1, 2 and so on. */
async function fused(calls: Calls): Promise<FuseReport> {
  let report!: FuseReport;
  await withDevice({ prefer: ['webgpu', 'cpu'], limits: EIGHT_BUFFERS }, async (device) => {
    const counting = Float32Array.from({ length: LENGTH }, (_, at) => at);
    const [apart, together] = [0, 1].map(() =>
      Array.from({ length: 10 }, (_, at) => (at === 0 ? device.array(counting) : device.array(LENGTH, 'f32'))),
    );
    const want = await calls(apart, device);
    await device.wait();
    let got: ReturnType<Calls> = undefined;
    const counts = await counted(() => device.fuse(() => void (got = calls(together, device))));
    report = counts.result;
    equal([report.dispatches, report.submissions], [counts.dispatches.length, counts.submissions]);
    equal(await got, want);
    for (const [at, array] of together.entries()) equal(await array.read(), await apart[at].read());
  });
  return report;
}

async function splits(groups: string[][], why: string, calls: Calls): Promise<void> {
  const report = await fused(calls);
  equal(
    report.groups.map((group) => group.calls),
    groups,
  );
  contains(report.groups.at(-1)?.why, why);
}

export async function threeKernelsOfTwoModulesAreOneDispatch(): Promise<void> {
  const report = await fused(([a, b, c, d]) => {
    double(a, b);
    square(b, c);
    offset(0.5, c, d);
  });
  const groups = [
    {
      calls: ['double', 'square', 'offset'],
      fused: true,
      tier: 'webgpu',
      dispatches: 1,
      workgroupShapes: [[64, 1, 1]],
    },
  ];
  equal(report, { tier: 'webgpu', dispatches: 1, submissions: 1, groups });
}

export async function oneKernelJoinsItselfWithOtherValues(): Promise<void> {
  const report = await fused(([a, b, c]) => {
    offset(1, a, b);
    offset(20, b, c);
  });
  equal(report.dispatches, 1);
}

export async function structsOfOneShapeJoin(): Promise<void> {
  const report = await fused(([, b], device) => {
    const bodies = device.array<Body[]>([1, 2].map((mass) => ({ position: [0, 0, 0], mass })));
    fall(bodies);
    heights(bodies, b);
  });
  equal(report.dispatches, 1);
}

export function aRepeatedGroupKeepsItsPipeline(): Promise<void> {
  return withDevice({}, async (device) => {
    const [a, b] = [device.array(f32(3)), device.array(1, 'f32')];
    const once = (): Promise<FuseReport> =>
      device.fuse((scope) => {
        const between = scope.scratch(1);
        double(a, between);
        square(between, b);
      });
    const { pipelines } = await counted(() => once().then(once));
    equal([pipelines.length, await b.read()], [1, [36]]);
  });
}

export async function onlyASimpleLoopOnTheGpuJoins(): Promise<void> {
  await splits([['double'], ['copySome']], '`continue`', ([a, b, c]) => void [double(a, b), copySome(b, c)]);
  await splits([['copySome'], ['double']], '`continue`', ([a, b, c]) => void [copySome(a, b), double(b, c)]);
  await splits(
    [['double'], ['runningTotal']],
    '`runningTotal` runs on cpu',
    ([a, b]) => void [double(a, b), runningTotal(b)],
  );
  await splits([['double'], ['square']], 'no iteration', ([a, b, c]) => void [double(a, b), square(f32(), c)]);
  await splits([['double'], ['mark']], 'is an entry', ([a, b], device) => {
    double(a, b);
    mark({ marks: device.array(1, 'u32'), visits: device.array(1, 'u32') }, 1);
  });
}

export function theRangesMustBeEqual(): Promise<void> {
  const why = 'the ranges differ: `double` runs 300 times from 0 by 1, and `square` 2 times';
  return splits([['double'], ['square']], why, ([a, b, c]) => void [double(a, b), square(f32(1, 2), c)]);
}

export async function whatTheGroupWritesIsReadOnlyAtTheCounter(): Promise<void> {
  const why = '`reverse` reads `xs`, which `double` writes, and one of them uses another index';
  await splits(
    [['double', 'square'], ['reverse']],
    why,
    ([a, b, c, d]) => void [double(a, b), square(a, c), reverse(b, d)],
  );
  equal((await fused(([a, b, c]) => void [double(a, b), reverse(a, c)])).dispatches, 1);
}

export async function aCallWritesNothingThatTheGroupUses(): Promise<void> {
  await splits(
    [['reverse'], ['square']],
    '`square` writes `out`, which `reverse` reads',
    ([a, b]) => void [reverse(a, b), square(b, a)],
  );
  await splits(
    [['double'], ['square']],
    '`square` writes `out`, which `double` writes',
    ([a, b]) => void [double(a, b), square(a, b)],
  );
}

export async function aGroupKeepsWithinTheLimitsAndOneSize(): Promise<void> {
  const chain: Calls = (arrays) => arrays.slice(1).forEach((array, at) => double(arrays[at], array));
  await splits([Array(7).fill('double'), ['double', 'double']], 'maxStorageBuffersPerShaderStage is 8', chain);
  const why = 'the workgroup sizes differ: `double` has 64, and `copyNarrowly` 32';
  await splits([['double'], ['copyNarrowly']], why, ([a, b, c]) => void [double(a, b), copyNarrowly(b, c)]);
}

export function aReductionOnlyEndsAGroup(): Promise<void> {
  return splits([['double', 'total'], ['square']], '`total` reduces', ([a, b, c]) => {
    double(a, b);
    const sum = total(b);
    square(b, c);
    return sum;
  });
}
