// A texture that passes draw into and entries read. It exists only on WebGPU.

import { TEXTURE } from '../webgpu/flags.js';
import type { GpuDevice, GpuTexture, GpuTextureView } from '../webgpu/types.js';

export interface RenderTextureOptions {
  size: readonly [number, number];
  /** Any that the device can render to, such as `rgba16float` or `depth24plus`. */
  format: string;
  sampleCount?: number;
  /** Whether entries may store into it. */
  storage?: boolean;
}

/** Gives the bytes of a texture, after the frames so far. */
type Reader = (texture: GpuTexture) => Promise<Uint8Array>;

export class RenderTexture {
  readonly #device: GpuDevice;
  readonly #options: RenderTextureOptions;
  readonly #read: Reader;
  readonly #afterFrames: (task: () => void) => void;
  texture!: GpuTexture;
  view!: GpuTextureView;

  /** @internal */
  constructor(device: GpuDevice, options: RenderTextureOptions, read: Reader, afterFrames: (task: () => void) => void) {
    [this.#device, this.#options, this.#read, this.#afterFrames] = [device, options, read, afterFrames];
    this.#create(options.size);
  }

  get width(): number {
    return this.texture.width;
  }

  get height(): number {
    return this.texture.height;
  }

  get format(): string {
    return this.#options.format;
  }

  /** The texels as the format stores them, row by row from the top. */
  read(): Promise<Uint8Array> {
    return this.#read(this.texture);
  }

  /** It starts at zero again, unless it has this size already. */
  resize(size: readonly [number, number]): void {
    if (size[0] === this.width && size[1] === this.height) return;
    this.destroy();
    this.#create(size);
  }

  destroy(): void {
    const { texture } = this;
    this.#afterFrames(() => texture.destroy());
  }

  #create(size: readonly [number, number]): void {
    const { format, sampleCount = 1, storage } = this.#options;
    const copies = sampleCount === 1 ? TEXTURE.COPY_SRC | TEXTURE.COPY_DST : 0;
    const usage =
      TEXTURE.RENDER_ATTACHMENT | TEXTURE.TEXTURE_BINDING | copies | (storage ? TEXTURE.STORAGE_BINDING : 0);
    this.texture = this.#device.createTexture({
      size: [...size],
      format: format as GPUTextureFormat,
      sampleCount,
      usage,
    });
    this.view = this.texture.createView();
  }
}
