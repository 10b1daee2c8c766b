import { FORMATS, texelsIn } from '../formats.js';
import type { TexelFormat, Texels } from '../formats.js';
import { fromHalf, max, min, toHalf } from './numbers.js';

/** A texture as generated code sees it. A load outside reads the nearest texel, and a store there is dropped. */
export class CpuTexture {
  readonly #texels: Texels;
  /** For each stored channel, its place in a loaded vector. */
  readonly #lanes: number[];
  readonly #decode: (stored: number) => number;
  readonly #encode: (value: number) => number;

  constructor(
    readonly width: number,
    readonly height: number,
    format: string,
    bytes: Uint8Array,
  ) {
    const { channels, array, scale } = { scale: 0, ...FORMATS[format as TexelFormat] };
    const span = 256 ** array.BYTES_PER_ELEMENT;
    const least = /sint|snorm/.test(format) ? -span / 2 : 0;
    this.#texels = texelsIn(format, bytes);
    this.#lanes = format.startsWith('bgra') ? [2, 1, 0, 3] : [0, 1, 2, 3].slice(0, channels);
    if (scale) {
      this.#decode = (stored) => Math.max(Math.fround(stored / scale), -1);
      this.#encode = (value) => Math.floor(min(max(value, Math.sign(least)), 1) * scale + 0.5);
    } else if (format.endsWith('int')) {
      this.#decode = Number;
      this.#encode = (value) => min(max(value, least), least + span - 1);
    } else {
      [this.#decode, this.#encode] = format === 'rgba16float' ? [fromHalf, toHalf] : [Number, Number];
    }
  }

  dimensions(): number[] {
    return [this.width, this.height];
  }

  load([x, y]: number[]): number[] {
    const at = this.#start(min(max(x, 0), this.width - 1), min(max(y, 0), this.height - 1));
    const texel = [0, 0, 0, 1];
    this.#lanes.forEach((lane, channel) => (texel[lane] = this.#decode(this.#texels[at + channel])));
    return texel;
  }

  store([x, y]: number[], texel: number[]): void {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    const at = this.#start(x, y);
    this.#lanes.forEach((lane, channel) => (this.#texels[at + channel] = this.#encode(texel[lane])));
  }

  #start(x: number, y: number): number {
    return (y * this.width + x) * this.#lanes.length;
  }
}
