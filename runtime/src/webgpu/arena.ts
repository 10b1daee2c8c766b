// The uniforms of a time loop, side by side in one buffer. A step then needs no buffer and no bind group of its own.

import type { WebGpuBackend } from './backend.js';

/** It holds the values of 1,024 steps on most devices. */
const ARENA_BYTES = 1 << 18;

export class UniformPart {
  constructor(
    readonly buffer: GPUBuffer,
    readonly offset: number,
    readonly size: number,
  ) {}
}

export class Arenas {
  /** Those of the running calls. The last is being filled. */
  readonly #buffers: GPUBuffer[] = [];
  #bytes: Uint8Array | undefined;
  #sent = 0;
  #end = 0;

  constructor(readonly backend: WebGpuBackend) {}

  add(contents: Uint8Array): UniformPart {
    if (this.#buffers.length === 0 || this.#end + contents.length > ARENA_BYTES) {
      this.flush();
      this.#buffers.push(this.backend.takeUniform(ARENA_BYTES));
      this.#sent = this.#end = 0;
    }
    const [offset, alignment] = [this.#end, this.backend.device.limits.minUniformBufferOffsetAlignment];
    (this.#bytes ??= new Uint8Array(ARENA_BYTES)).set(contents, offset);
    this.#end += Math.ceil(contents.length / alignment) * alignment;
    return new UniformPart(this.#buffers.at(-1)!, offset, contents.length);
  }

  /** Sends what was added, for the commands that are submitted next. */
  flush(): void {
    if (this.#sent === this.#end) return;
    this.backend.device.queue.writeBuffer(
      this.#buffers.at(-1)!,
      this.#sent,
      this.#bytes!.subarray(this.#sent, this.#end),
    );
    this.#sent = this.#end;
  }

  /** For when no call needs its parts any more. */
  release(): void {
    this.#buffers.splice(0).forEach((buffer) => this.backend.destroy(buffer));
  }
}
