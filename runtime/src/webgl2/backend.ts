// The steps of a plan, on one WebGL2 context.

import { byteLength } from '../bytes.js';
import type { Argument, Call, Constants, Triple } from '../call.js';
import { runPlan } from '../driver.js';
import type { Backend } from '../driver.js';
import { MAX_WORKGROUPS } from '../plan.js';
import type { GpuPlan, Layout, Space } from '../plan.js';
import type { Outcome } from '../tier.js';
import { bind } from './bindings.js';
import type { Handle, Scene } from './bindings.js';
import { BATCH_WORDS, Uniforms, Words } from './buffers.js';
import type { Buffer } from './buffers.js';
import type { Context } from './context.js';
import { runInvocations } from './invocations.js';
import type { Fold, Pass, Redraw } from './plan.js';

/** The slots in one block of a reduction's tree. */
const BLOCK = 256;

export class WebGl2Backend implements Backend<Buffer, Handle, Pass> {
  /** Those of the running call, by the author's names. */
  #constants: Constants = {};
  readonly #images: WebGLTexture[] = [];

  constructor(readonly context: Context) {}

  run(call: Call, plan: GpuPlan<Pass>): Promise<Outcome> {
    this.#constants = call.constants;
    return this.session(() => runPlan(this, call, plan));
  }

  /** Runs `work`, counts its draws, and frees the images that it has uploaded. */
  async session(work: () => Promise<Partial<Outcome>>): Promise<Outcome> {
    const { context } = this;
    const before = context.draws;
    context.checkAlive();
    try {
      const { result, failure } = await work();
      context.gl.flush();
      context.checkAlive();
      return { result, dispatches: context.draws - before, submissions: 0, failure };
    } finally {
      this.#images.splice(0).forEach((texture) => context.gl.deleteTexture(texture));
    }
  }

  bufferSize(layout: Layout, length: number): number {
    return byteLength(layout, length);
  }

  createBuffer(size: number, bytes: Uint8Array | undefined, space: Space): Buffer {
    const data = bytes && new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    if (data && space === 'uniform') return new Uniforms(this.context, data);
    const words = new Words(this.context, size / 4);
    if (data) words.write(data);
    return words;
  }

  /** Only counts are copied, which the host is about to read anyway. */
  copy(from: Buffer, fromOffset: number, to: Buffer, toOffset: number, size: number): void {
    const words = (to as Words).read((toOffset + size) / 4);
    words.set((from as Words).read((fromOffset + size) / 4).subarray(fromOffset / 4), toOffset / 4);
    (to as Words).write(words);
  }

  async read(buffer: Buffer, size: number): Promise<ArrayBuffer> {
    await this.context.finish();
    return (buffer as Words).read(size / 4).buffer;
  }

  readLater(buffer: Buffer, size: number): Promise<ArrayBuffer> {
    return this.read(buffer, size);
  }

  destroy(buffer: Buffer): void {
    buffer.destroy();
  }

  handle(argument: Argument | undefined): Handle {
    if (argument?.kind === 'sampler') return argument;
    const { gl } = this.context;
    const texture = this.context.texture(gl.TEXTURE_2D);
    this.#images.push(texture);
    const { image } = argument as { image: TexImageSource };
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, image);
    return { kind: 'image', texture };
  }

  dispatch(pass: Pass, resources: (Buffer | Handle)[], workgroups: Triple | Buffer): void {
    const scene = { context: this.context, resources, constants: this.#constants };
    const grid = Array.isArray(workgroups) ? workgroups : ([...(workgroups as Words).read(3)] as Triple);
    // As on WebGPU, an indirect count above the limit runs nothing.
    if (grid.includes(0) || (grid !== workgroups && Math.max(...grid) > MAX_WORKGROUPS)) return;
    if (pass.fold) fold(scene, pass.fold, grid[0] * grid[1]);
    if (pass.map) {
      bind(scene, pass.map.shader);
      targetOf(scene, pass.map).redraw();
    }
    if (pass.invocations) runInvocations(scene, pass.invocations, grid);
  }
}

function targetOf({ resources }: Scene, { shader, target }: Redraw): Words {
  return resources[shader.bindings[target].resource!] as Words;
}

/** Draws the slots of `blocks` blocks, halves them until each block is one, and keeps those. */
function fold(scene: Scene, { slots, halve, totals, words }: Fold, blocks: number): void {
  const atOnce = Math.min(Math.ceil(BATCH_WORDS / 2 / (BLOCK * words)), blocks);
  const values = new Words(scene.context, atOnce * BLOCK * words);
  try {
    for (let first = 0; first < blocks; first += atOnce) {
      const count = Math.min(atOnce, blocks - first);
      bind(scene, slots).uint('ts_first_block', first);
      values.redraw(count * BLOCK * words);
      const halving = bind(scene, halve);
      for (let half = BLOCK / 2; half >= 1; half /= 2) {
        halving.texture('ts_slots', values.texture);
        halving.uint('ts_half', half);
        values.redraw(count * half * words);
      }
      const keeping = bind(scene, totals.shader);
      keeping.texture('ts_slots', values.texture);
      keeping.uint('ts_first_block', first);
      keeping.uint('ts_blocks', count);
      targetOf(scene, totals).redraw();
    }
  } finally {
    values.destroy();
  }
}
