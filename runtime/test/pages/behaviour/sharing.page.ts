// A host's own WebGPU beside the runtime's.

/// <reference types="@webgpu/types" />

import { array, createRuntime, gpuDevice, shaderOf, wrap } from 'typeshade/runtime';
import { f32 } from './devices.ts';
import { equal, refuses } from './expect.ts';
import manifest, { Dot, dotted, paint, slide } from './meshes.shade.ts';
import { offset } from './steps.shade.ts';

const USAGE = { MAP_READ: 1, COPY_SRC: 4, COPY_DST: 8, UNIFORM: 64, STORAGE: 128 };

async function readOwn(buffer: GPUBuffer, count: number): Promise<Float32Array> {
  const device = await gpuDevice();
  const staging = device.createBuffer({ size: 4 * count, usage: USAGE.MAP_READ | USAGE.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, staging.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(USAGE.MAP_READ);
  return new Float32Array(staging.getMappedRange());
}

export async function anArrayGivesItsBufferAfterTheCallsBeforeIt(): Promise<void> {
  const [device, xs, out] = [await gpuDevice(), array(f32(1, 2)), array(2, 'f32')];
  offset(10, xs, out);
  const buffer = await out.gpuBuffer();
  equal(await readOwn(buffer, 2), [11, 12]);

  device.queue.writeBuffer(buffer, 0, Float32Array.of(5));
  offset(1, out, xs);
  equal(
    [await xs.read(), await out.read()],
    [
      [6, 13],
      [5, 12],
    ],
  );
  device.queue.writeBuffer(buffer, 0, Float32Array.of(7));
  equal(await out.read(), [7, 12]);
  out.set(f32(3, 4));
  equal([(await out.gpuBuffer()) === buffer, await readOwn(buffer, 2)], [true, [3, 4]]);
}

export async function aWrappedBufferStaysTheHosts(): Promise<void> {
  const device = await gpuDevice();
  const buffer = device.createBuffer({ size: 16, usage: USAGE.STORAGE | USAGE.COPY_SRC | USAGE.COPY_DST });
  device.queue.writeBuffer(buffer, 0, Float32Array.of(1, 2, 3, 4));
  const dots = wrap(buffer, Dot);
  slide([10, 20], dots);
  equal(await dots.read(), [{ at: [11, 22] }, { at: [13, 24] }]);
  dots.dispose();
  equal(await readOwn(buffer, 4), [11, 22, 13, 24]);
  refuses('usages', () => wrap(device.createBuffer({ size: 16, usage: USAGE.UNIFORM }), 'f32'));
}

export async function theLayoutsMakeAPipelineOfTheHosts(): Promise<void> {
  const device = await gpuDevice();
  const [vertex, fragment] = [shaderOf(dotted), shaderOf(paint)];
  const stage = ({ wgsl, entryPoint }: typeof vertex) => ({
    module: device.createShaderModule({ code: wgsl }),
    entryPoint,
  });
  const entries = [...vertex.bindGroupLayouts[0], ...fragment.bindGroupLayouts[0]];
  const pipeline = await device.createRenderPipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] }),
    vertex: stage(vertex),
    fragment: { ...stage(fragment), targets: [{ format: 'rgba8unorm' }] },
  });
  equal([pipeline instanceof GPURenderPipeline, vertex.bindings.map((it) => it.name)], [true, ['dots']]);
}

export async function aLoadedProgramDrawsIntoATexture(): Promise<void> {
  const runtime = await createRuntime({ device: await (await navigator.gpu.requestAdapter())!.requestDevice() });
  const program = runtime.load(JSON.parse(JSON.stringify(manifest)));
  const pipeline = await program.render({
    vertex: 'placed',
    targets: ['rgba8unorm'],
    depth: { format: 'depth24plus' },
  });
  const [target, depth] = ['rgba8unorm', 'depth24plus'].map((format) => runtime.texture({ size: [1, 2], format }));
  const vertices = f32(
    ...[
      [-3, 0],
      [3, 0],
      [0, 9],
    ].flatMap((corner) => [...corner, 1, 0, 0, 0.5]),
  );
  const frame = runtime.frame();
  frame.pass({ color: [{ target, clear: [0, 0, 1, 1] }], depth }, (pass) =>
    pass.draw(pipeline, { look: { opacity: 0.2 } }, { count: 3, vertices }),
  );
  await frame.submit();
  equal(await target.read(), [255, 0, 0, 51, 0, 0, 255, 255]);
}
