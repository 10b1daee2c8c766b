// Images, textures and samplers on WebGPU.

import type { Argument, TextureArgument } from '../call.js';
import { texelSize } from '../formats.js';
import type { Copy } from '../store.js';
import type { Handle, WebGpuBackend } from './backend.js';
import { TEXTURE } from './flags.js';

const ADDRESS_MODES = { clamp: 'clamp-to-edge', repeat: 'repeat', mirror: 'mirror-repeat' } as const;

export async function readTexels(backend: WebGpuBackend, texture: GPUTexture): Promise<Uint8Array> {
  const { width, height } = texture;
  const row = width * texelSize(texture.format);
  const bytesPerRow = Math.ceil(row / 256) * 256;
  const padded = await backend.download(bytesPerRow * height, (encoder, buffer) =>
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]),
  );
  const bytes = new Uint8Array(row * height);
  for (let y = 0; y < height; y++) bytes.set(new Uint8Array(padded, y * bytesPerRow, row), y * row);
  return bytes;
}

class TextureCopy implements Copy {
  constructor(
    readonly backend: WebGpuBackend,
    readonly texture: GPUTexture,
  ) {}

  read(): Promise<Uint8Array> {
    return readTexels(this.backend, this.texture);
  }

  destroy(): void {
    this.backend.free(this.texture);
  }
}

export class Textures {
  #guard: GPUTextureView | undefined;

  constructor(readonly backend: WebGpuBackend) {}

  async handle(argument: Argument | undefined, writes: boolean): Promise<Handle> {
    const { backend } = this;
    if (argument?.kind === 'own') return argument.resource as Handle;
    if (argument?.kind === 'sampler') {
      const { filter, address } = argument;
      const mode = ADDRESS_MODES[address];
      return backend.device.createSampler({
        magFilter: filter,
        minFilter: filter,
        addressModeU: mode,
        addressModeV: mode,
      });
    }
    if (argument?.kind !== 'texture') {
      return (this.#guard ??= this.#create(
        { width: 1, height: 1 },
        'rgba8unorm',
        0,
        new Uint8Array(4).fill(255),
      ).createView());
    }
    if (!argument.store) return this.#image(argument, argument.image);
    const { format } = argument;
    const canStore = format !== 'bgra8unorm' || backend.device.features.has('bgra8unorm-storage');
    const usage = TEXTURE.COPY_SRC | (canStore ? TEXTURE.STORAGE_BINDING : 0);
    const fits = (copy: Copy): boolean => copy instanceof TextureCopy && copy.backend === backend;
    const upload = (bytes: unknown): TextureCopy =>
      new TextureCopy(backend, this.#create(argument, format, usage, bytes as Uint8Array | undefined));
    return (await argument.store.onDevice(writes, fits, upload)).texture.createView();
  }

  #image(size: TextureArgument, source: TexImageSource): GPUTextureView {
    const texture = this.#create(
      size,
      'rgba8unorm',
      TEXTURE.RENDER_ATTACHMENT,
      'data' in source ? source.data : undefined,
    );
    this.backend.afterSubmit(() => this.backend.free(texture));
    if (!('data' in source))
      this.backend.device.queue.copyExternalImageToTexture({ source }, { texture }, [size.width, size.height]);
    return texture.createView();
  }

  #create(
    { width, height }: { width: number; height: number },
    format: string,
    usage: number,
    bytes?: ArrayBufferView,
  ): GPUTexture {
    const { device } = this.backend;
    const size = [width, height];
    const texture = device.createTexture({
      size,
      format: format as GPUTextureFormat,
      usage: usage | TEXTURE.TEXTURE_BINDING | TEXTURE.COPY_DST,
    });
    if (bytes) device.queue.writeTexture({ texture }, bytes, { bytesPerRow: width * texelSize(format) }, size);
    return this.backend.keep(texture);
  }
}
