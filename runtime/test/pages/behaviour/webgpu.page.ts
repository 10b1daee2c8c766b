// What only WebGPU does.

import { configure, createDevice } from 'typeshade/runtime';
import { double, nudge, total } from './arrays.shade.ts';
import { f32, pixels, withDevice } from './devices.ts';
import { mark, tile } from './entries.shade.ts';
import { contains, equal, rejects } from './expect.ts';
import { counted } from './spy.ts';
import { copyOneByOne } from './steps.shade.ts';

/** As much of WebGPU's types as these tests use. */
interface Gpu {
  requestAdapter(): Promise<{ requestDevice(): Promise<{ destroy(): void; createBuffer: (it: object) => object }> }>;
}

const ownDevice = async () => (await (navigator as unknown as { gpu: Gpu }).gpu.requestAdapter()).requestDevice();

export function pipelinesAreCachedByTheirConstants(): Promise<void> {
  return withDevice({}, async (device) => {
    const bindings = { marks: device.array(1, 'u32'), visits: device.array(1, 'u32') };
    const { pipelines, shaders, uploads, downloads } = await counted(() => {
      for (const STEP of [1, 2, undefined, 2]) mark(bindings, 1, { constants: { STEP } });
      return device.wait();
    });
    equal([pipelines.map((it) => it.STEP), shaders.length, uploads, downloads], [[1, 2], 1, [], []]);
    equal(await bindings.marks.read(), [6]);
  });
}

export function releasedMemoryIsUsedAgainAsZeros(): Promise<void> {
  return withDevice({}, async (device) => {
    const old = device.array(f32(1, 2, 3));
    equal(await total(old), 6);
    device.release(old);
    const { buffers, result } = await counted(() => total(device.array(3, 'f32')));
    equal([buffers, result], [0, 0]);
  });
}

export async function eachFlavourOfDoublesHasItsOwnShader(): Promise<void> {
  const guarded = async (fp64Flavor: 'float' | 'integer'): Promise<boolean> => {
    const { shaders } = await counted(() =>
      withDevice({ fp64Flavor }, async (device) => nudge(device.array(Float64Array.of(1)), 1)),
    );
    return shaders.join().includes('texture_2d');
  };
  equal([await guarded('float'), await guarded('integer')], [true, false]);
}

export function aCallBeyondTheLimitsMovesToTheCpu(): Promise<void> {
  return withDevice({ prefer: ['webgpu', 'cpu'] }, async (device) => {
    const bindings = { marks: device.array(1, 'u32'), visits: device.array(1, 'u32') };
    const { dispatches, result } = await counted(() => {
      mark(bindings, 1, { constants: { LANES: device.limits.maxComputeWorkgroupSizeX + 1 } });
      return bindings.visits.read();
    });
    equal([dispatches, result], [[], [257]]);
  });
}

export function aLongLoopSpillsIntoASecondDimension(): Promise<void> {
  return withDevice({}, async (device) => {
    const length = 600_001;
    const out = device.array(length, 'f32');
    const { dispatches, result } = await counted(() => {
      copyOneByOne(new Float32Array(length).fill(2), out);
      return out.read();
    });
    equal([dispatches.map(([, rows]) => rows > 1), result.every((it) => it === 2)], [[true], true]);
  });
}

export async function aFragmentEntrySamplesAnImage(): Promise<void> {
  const image = new ImageData(Uint8ClampedArray.of(255, 0, 0, 255, 0, 0, 255, 255), 2, 1);
  const [red, blue] = [
    [255, 0, 0, 255],
    [0, 0, 255, 255],
  ];
  const canvas = new OffscreenCanvas(4, 1);
  await tile(canvas, { picture: image, picker: { filter: 'nearest', address: 'repeat' } });
  equal(pixels(canvas), [red, blue, red, blue]);
  await tile(canvas, { picture: await createImageBitmap(image), picker: { filter: 'nearest' } });
  equal(pixels(canvas), [red, blue, blue, blue]);
}

export async function aLostDeviceRejects(): Promise<void> {
  const gpu = await ownDevice();
  const device = await createDevice({ device: gpu });
  const [xs, ys] = [device.array(f32(1)), device.array(1, 'f32')];
  double(xs, ys);
  await device.wait();
  const underWay = total(ys);
  gpu.destroy();
  await rejects('lost', underWay);
  contains((await device.lost).message, 'lost');
  await rejects('lost', ys.read());
  await rejects('lost', total(xs));
  await rejects('lost', device.wait());
  await device.dispose();
}

export async function theDefaultOwnerGoesOnAfterALoss(): Promise<void> {
  const gpu = await ownDevice();
  configure({ device: gpu });
  equal(await total(f32(1, 2)), 3);
  gpu.destroy();
  await rejects('lost', total(f32(1, 2)));
  configure({ device: undefined });
  const { result, dispatches } = await counted(() => total(f32(1, 2)));
  equal([result, dispatches.length], [3, 1]);
}

export async function aQueuedCallThatTheDeviceRefusesRejectsInRead(): Promise<void> {
  const gpu = await ownDevice();
  await withDevice({ device: gpu }, async (device) => {
    const ys = device.array(1, 'f32');
    const create = gpu.createBuffer;
    gpu.createBuffer = (descriptor) => create.call(gpu, { ...descriptor, usage: 0 });
    double(f32(1), ys);
    await device.wait();
    gpu.createBuffer = create;
    await rejects('WebGPU refused the call', ys.read());
    ys.write(f32(5));
    double(f32(4), ys);
    equal(await ys.read(), [8]);
  });
  gpu.destroy();
}
