// Buffers. WebGL2 has no storage, so a buffer is a texture of 32-bit words.

import { ROW } from './context.js';
import type { Context } from './context.js';

/** Work runs in batches, whose scratch textures take about this many words. Every device holds as many in one. */
export const BATCH_WORDS = ROW * ROW;

/** Reading takes four times the size of the words, so it goes by this many rows. */
const BAND = 256;

/** The width and the height of a texture with `count` texels. */
export function extent(count: number): [number, number] {
  return [Math.min(count, ROW), Math.ceil(count / ROW)];
}

export class Words {
  texture: WebGLTexture;
  /** Where a draw that also reads the words puts the new ones. */
  #spare: WebGLTexture | undefined;

  /** `length` zeros. */
  constructor(
    readonly context: Context,
    readonly length: number,
  ) {
    if (length > context.capacity) throw new RangeError(`${length} words do not fit in a WebGL2 texture`);
    this.texture = this.#allocate();
  }

  /** Replaces the first words. */
  write(words: Uint32Array): void {
    const { gl } = this.context;
    const [rows, rest] = [Math.floor(words.length / ROW), words.length % ROW];
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    if (rows) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, ROW, rows, gl.RED_INTEGER, gl.UNSIGNED_INT, words, 0);
    if (rest) gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, rows, rest, 1, gl.RED_INTEGER, gl.UNSIGNED_INT, words, rows * ROW);
  }

  /** The first `count` words. It blocks until the draws before it are done. */
  read(count = this.length): Uint32Array<ArrayBuffer> {
    const words = new Uint32Array(count);
    const [width, height] = extent(count);
    this.target();
    for (let row = 0; row < height; row += BAND) {
      const texels = this.context.readRows(width, row, Math.min(BAND, height - row));
      const band = words.subarray(row * ROW, (row + BAND) * ROW);
      for (let at = 0; at < band.length; at++) band[at] = texels[4 * at];
    }
    return words;
  }

  /** Makes the words the target of the next draws. */
  target(): void {
    this.context.target(this.texture, ...extent(this.length));
  }

  /** The current program gives the first `count` words anew, and may read the old ones. The others are lost. */
  redraw(count = this.length): void {
    const fresh = this.#spare ?? this.#allocate();
    this.context.target(fresh, ...extent(count));
    this.context.cover();
    [this.#spare, this.texture] = [this.texture, fresh];
  }

  destroy(): void {
    this.context.gl.deleteTexture(this.texture);
    this.context.gl.deleteTexture(this.#spare ?? null);
  }

  #allocate(): WebGLTexture {
    const { gl } = this.context;
    const texture = this.context.texture(gl.TEXTURE_2D);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.R32UI, ...extent(this.length));
    return texture;
  }
}

/** A uniform. It is a block, unless std140 cannot hold it. */
export class Uniforms {
  #block: WebGLBuffer | undefined;
  #words: Words | undefined;

  constructor(
    readonly context: Context,
    readonly data: Uint32Array,
  ) {}

  get block(): WebGLBuffer {
    const { gl } = this.context;
    if (!this.#block) {
      gl.bindBuffer(gl.UNIFORM_BUFFER, (this.#block = gl.createBuffer()));
      gl.bufferData(gl.UNIFORM_BUFFER, this.data, gl.STREAM_DRAW);
    }
    return this.#block;
  }

  get words(): Words {
    if (!this.#words) (this.#words = new Words(this.context, this.data.length)).write(this.data);
    return this.#words;
  }

  destroy(): void {
    this.context.gl.deleteBuffer(this.#block ?? null);
    this.#words?.destroy();
  }
}

export type Buffer = Words | Uniforms;
