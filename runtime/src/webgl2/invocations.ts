// Runs a compute entry in passes. Each invocation is a pixel, which leaves a *record*: why it paused, a log of its
// writes, and its state. Between passes the logs are drawn into memory, and the host answers those that paused.

import type { Triple } from '../call.js';
import { Atomics } from './atomics.js';
import { bind } from './bindings.js';
import type { Scene } from './bindings.js';
import { BATCH_WORDS, Words, extent } from './buffers.js';
import type { Context } from './context.js';
import type { Invocations } from './plan.js';

/** Every WebGL2 device draws to this many layers at once. */
const LAYERS_AT_ONCE = 4;

/** Draws each entry of each log that belongs to `memory` as a point. Later points win, as later writes do. */
const SCATTER_VERTEX = `#version 300 es
uniform highp usampler2DArray records;
uniform uint first_layer, entries, memory, width, height;
flat out uint bits;
void main() {
  uint invocation = uint(gl_VertexID) / entries, entry = uint(gl_VertexID) % entries;
  uvec4 pair = texelFetch(records, ivec3(invocation & 2047u, invocation >> 11, first_layer + entry / 2u), 0);
  uvec2 write = entry % 2u == 0u ? pair.xy : pair.zw;
  uint at = write.x & 0x7ffffffu;
  vec2 place = (vec2(at & 2047u, at >> 11) + 0.5) / vec2(width, height) * 2.0 - 1.0;
  gl_Position = write.x >> 27 == memory + 1u ? vec4(place, 0.0, 1.0) : vec4(-9.0, -9.0, 9.0, 1.0);
  gl_PointSize = 1.0;
  bits = write.y;
}`;

const SCATTER_FRAGMENT = `#version 300 es
flat in highp uint bits;
out highp uint word;
void main() {
  word = bits;
}`;

const enum Status {
  Done,
  Runs,
  Waits,
}

export function runInvocations(scene: Scene, pass: Invocations, grid: Triple): void {
  const groups = grid[0] * grid[1] * grid[2];
  if (groups >= 2 ** 32) throw new RangeError(`${groups} workgroups are too many for WebGL2`);
  const shared = pass.shader.bindings.find((binding) => binding.kind === 'workgroup');
  const atOnce = Math.max(Math.floor(BATCH_WORDS / (4 * pass.layers * pass.size + (shared?.words ?? 0))), 1);
  const memories: Words[] = [];
  for (const binding of pass.shader.bindings) {
    if (binding.kind === 'words' && binding.written !== undefined) {
      memories[binding.written] = scene.resources[binding.resource!] as Words;
    }
  }
  const atomics: Atomics[] = [];
  for (let first = 0; first < groups; first += atOnce) {
    const batch = new Batch(scene.context, pass, Math.min(atOnce, groups - first), memories, atomics);
    try {
      batch.run(() => {
        const program = bind(scene, pass.shader);
        scene.context.gl.uniform3uiv(program.location('ts_grid'), grid);
        program.uint('ts_first_group', first);
        return program;
      });
    } finally {
      batch.destroy();
    }
  }
  atomics.forEach((it) => it.store());
}

class Batch {
  readonly #count: number;
  /** The records that the next pass draws, and if it can pause, those of the pass before. */
  readonly #records: WebGLTexture[];
  readonly #shared: { name: string; words: number; written: number } | undefined;
  /** For each invocation: whether it runs in the next pass, and what its atomic gave. */
  readonly #replies: Words | undefined;

  /** `memories` and `atomics` go by the numbers of the written memories. */
  constructor(
    readonly context: Context,
    readonly pass: Invocations,
    groups: number,
    readonly memories: Words[],
    readonly atomics: Atomics[],
  ) {
    const { gl } = context;
    const pauses = pass.requests.length > 0;
    this.#count = groups * pass.size;
    this.#shared = pass.shader.bindings.find((binding) => binding.kind === 'workgroup');
    if (this.#shared) memories[this.#shared.written] = new Words(context, groups * this.#shared.words);
    this.#replies = pauses ? new Words(context, 2 * this.#count) : undefined;
    this.#records = Array.from({ length: pauses ? 2 : 1 }, () => {
      const texture = context.texture(gl.TEXTURE_2D_ARRAY);
      gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA32UI, ...extent(this.#count), pass.layers);
      return texture;
    });
  }

  run(useShader: () => ReturnType<typeof bind>): void {
    const { context, pass } = this;
    const statuses = new Uint8Array(this.#count).fill(Status.Runs);
    for (let resumes = 0; ; resumes = 1) {
      const program = useShader();
      program.uint('ts_invocations', this.#count);
      if (this.#shared) program.texture(this.#shared.name, this.memories[this.#shared.written].texture);
      if (this.#replies) {
        program.uint('ts_resumes', resumes);
        program.texture('ts_replies', this.#replies.texture);
        program.texture('ts_records', this.#records[1], context.gl.TEXTURE_2D_ARRAY);
      }
      for (let first = 0; first < pass.layers; first += LAYERS_AT_ONCE) {
        program.uint('ts_first_layer', first);
        this.#target(Array.from({ length: Math.min(LAYERS_AT_ONCE, pass.layers) }, (_, at) => first + at));
        context.cover();
      }
      if (pass.logEntries > 0) this.#scatter();
      if (!this.#replies) return;
      const replies = this.#answer(statuses);
      if (!replies) return;
      this.#replies.write(replies);
      this.#records.reverse();
    }
  }

  destroy(): void {
    this.#records.forEach((texture) => this.context.gl.deleteTexture(texture));
    this.#replies?.destroy();
    if (!this.#shared) return;
    this.memories[this.#shared.written].destroy();
    delete this.atomics[this.#shared.written];
  }

  #target(layers: number[]): void {
    this.context.target(this.#records[0], ...extent(this.#count), layers);
  }

  #scatter(): void {
    const { context, pass } = this;
    const program = context.use(SCATTER_FRAGMENT, '', SCATTER_VERTEX);
    program.texture('records', this.#records[0], context.gl.TEXTURE_2D_ARRAY);
    program.uint('first_layer', Number(pass.requests.length > 0));
    program.uint('entries', pass.logEntries);
    this.memories.forEach((memory, number) => {
      const [width, height] = extent(memory.length);
      Object.entries({ memory: number, width, height }).forEach(([name, value]) => program.uint(name, value));
      memory.target();
      context.draw(context.gl.POINTS, this.#count * pass.logEntries);
    });
  }

  /** Serves what each invocation paused for. Gives the replies, or nothing once all are done. */
  #answer(statuses: Uint8Array): Uint32Array | undefined {
    const { context, pass } = this;
    const [width, height] = extent(this.#count);
    this.#target([0]);
    const asked = context.readRows(width, 0, height);
    // After a failed draw the records are zeros, which read as done.
    context.checkErrors();
    const replies = new Uint32Array(2 * this.#count);
    for (let at = 0; at < this.#count; at++) {
      if (statuses[at] !== Status.Runs) continue;
      const request = pass.requests[asked[4 * at] - 1];
      if (!request) statuses[at] = Status.Done;
      else if (request.kind === 'barrier') statuses[at] = Status.Waits;
      else if (request.kind === 'atomic') {
        const atomics = (this.atomics[request.memory] ??= new Atomics(this.memories[request.memory]));
        let address = asked[4 * at + 1];
        if (request.memory === this.#shared?.written) {
          const { words } = this.#shared;
          address = Math.floor(at / pass.size) * words + Math.min(address, words - 1);
        }
        replies[2 * at + 1] = atomics.apply(request, address, asked[4 * at + 2], asked[4 * at + 3]);
      }
    }
    for (let first = 0; first < this.#count; first += pass.size) {
      const group = statuses.subarray(first, first + pass.size);
      const opens = !group.includes(Status.Runs);
      group.forEach((status, lane) => {
        if (opens && status === Status.Waits) group[lane] = Status.Runs;
        replies[2 * (first + lane)] = Number(group[lane] === Status.Runs);
      });
    }
    return statuses.includes(Status.Runs) ? replies : undefined;
  }
}
