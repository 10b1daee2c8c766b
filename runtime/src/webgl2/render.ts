// Draws a scene to the canvas of a WebGL2 context.

import { pack } from '../bytes.js';
import type { BufferArgument, Call } from '../call.js';
import { PlanRun } from '../driver.js';
import type { Dispatch, GpuPlan } from '../plan.js';
import { BLENDS, COMPARISONS, callsOf } from '../scene.js';
import type { FixedState, Scene, Stroke } from '../scene.js';
import type { WebGl2Backend } from './backend.js';
import { bindTo, defines } from './bindings.js';
import type { Handle } from './bindings.js';
import type { Buffer } from './buffers.js';
import { withDefines } from './context.js';
import type { Pass, Shader } from './plan.js';

export async function drawScene(backend: WebGl2Backend, { clear, strokes }: Scene): Promise<void> {
  const { gl } = backend.context;
  // A flat value comes from a triangle's first vertex, as on WebGPU.
  const provoking = gl.getExtension('WEBGL_provoking_vertex');
  provoking?.provokingVertexWEBGL(provoking.FIRST_VERTEX_CONVENTION_WEBGL);
  const cleanUps: (() => void)[] = [];
  try {
    // Moving data may wait, and may draw. The frame itself is drawn in one go, so that no page shows half of it.
    const draws: (() => void)[] = [];
    for (const stroke of strokes) draws.push(await prepare(backend, stroke, cleanUps));
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clearColor(clear[0], clear[1], clear[2], 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    draws.forEach((draw) => draw());
  } finally {
    // Kernel functions draw with this context too.
    gl.bindVertexArray(null);
    gl.clearColor(0, 0, 0, 0);
    setState(gl, { topology: 'triangle-list', cull: 'none' });
    cleanUps.forEach((cleanUp) => cleanUp());
  }
}

const planOf = (call: Call): GpuPlan<Pass> => call.program.webgl2 as GpuPlan<Pass>;
const shaderOf = (call: Call): Shader => planOf(call).passes[0].frame!;

async function prepare(backend: WebGl2Backend, stroke: Stroke, cleanUps: (() => void)[]): Promise<() => void> {
  const { context } = backend;
  const { gl } = context;
  const stages: { call: Call; resources: (Buffer | Handle)[] }[] = [];
  for (const call of callsOf(stroke)) {
    const run = new PlanRun(backend, call, planOf(call));
    cleanUps.push(() => run.release());
    stages.push({ call, resources: await run.resources((run.plan.steps[0] as Dispatch).resources) });
  }
  const inputs = await vertexArray(gl, stroke, cleanUps);
  const { vertex, fragment, indices, count, instances, state } = stroke as Stroke & { fragment: Call };
  const vertexSource = vertex && withDefines(shaderOf(vertex).source, defines(shaderOf(vertex), vertex.constants));
  return () => {
    const program = context.use(
      shaderOf(fragment).source,
      defines(shaderOf(fragment), fragment.constants),
      vertexSource,
    );
    for (const { call, resources } of stages)
      bindTo(program, { context, resources, constants: call.constants }, shaderOf(call));
    gl.uniform1f(program.location('ts_height'), gl.drawingBufferHeight);
    gl.bindVertexArray(inputs);
    setState(gl, state);
    const mode = {
      'triangle-list': gl.TRIANGLES,
      'triangle-strip': gl.TRIANGLE_STRIP,
      'line-list': gl.LINES,
      'line-strip': gl.LINE_STRIP,
      'point-list': gl.POINTS,
    }[state.topology];
    if (indices) gl.drawElementsInstanced(mode, count, gl.UNSIGNED_INT, 0, instances);
    else gl.drawArraysInstanced(mode, 0, count, instances);
    context.draws++;
  };
}

/** Storage is a texture here, and an attribute cannot be. So these go through the host. */
async function vertexArray(
  gl: WebGL2RenderingContext,
  { buffers, indices }: Stroke,
  cleanUps: (() => void)[],
): Promise<WebGLVertexArrayObject | null> {
  const arrays = [...buffers.map((it) => it.data), ...(indices ? [indices] : [])] as BufferArgument[];
  if (arrays.length === 0) return null;
  const contents: Uint8Array[] = [];
  for (const { store, layout, length } of arrays) contents.push(pack(layout, await store.onHost(false), length));
  const inputs = gl.createVertexArray();
  cleanUps.push(() => gl.deleteVertexArray(inputs));
  gl.bindVertexArray(inputs);
  contents.forEach((bytes, position) => {
    const [buffer, target] = [gl.createBuffer(), buffers[position] ? gl.ARRAY_BUFFER : gl.ELEMENT_ARRAY_BUFFER];
    cleanUps.push(() => gl.deleteBuffer(buffer));
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, bytes, gl.STREAM_DRAW);
    const { attributes = [], stride = 0, isPerInstance = false } = buffers[position] ?? {};
    for (const { location, layout, offset } of attributes) {
      const { scalar, length = 1 } = layout.element as { scalar: string; length?: number };
      gl.enableVertexAttribArray(location);
      gl.vertexAttribDivisor(location, Number(isPerInstance));
      if (scalar === 'f32') gl.vertexAttribPointer(location, length, gl.FLOAT, false, stride, offset);
      else gl.vertexAttribIPointer(location, length, scalar === 'i32' ? gl.INT : gl.UNSIGNED_INT, stride, offset);
    }
  });
  gl.bindVertexArray(null);
  return inputs;
}

function setState(gl: WebGL2RenderingContext, { blend, depth, cull }: FixedState): void {
  const turn = (capability: GLenum, isOn: boolean): void => (isOn ? gl.enable(capability) : gl.disable(capability));
  const factors = {
    zero: gl.ZERO,
    one: gl.ONE,
    dst: gl.DST_COLOR,
    'src-alpha': gl.SRC_ALPHA,
    'one-minus-src-alpha': gl.ONE_MINUS_SRC_ALPHA,
  };
  turn(gl.BLEND, blend !== undefined);
  if (blend) gl.blendFunc(factors[BLENDS[blend][0]], factors[BLENDS[blend][1]]);
  turn(gl.DEPTH_TEST, depth !== undefined);
  gl.depthMask(depth?.write ?? true);
  // The comparisons are listed in the order of their numbers.
  if (depth) gl.depthFunc(gl.NEVER + COMPARISONS.indexOf(depth.compare));
  turn(gl.CULL_FACE, cull !== 'none');
  gl.cullFace(cull === 'front' ? gl.FRONT : gl.BACK);
}
