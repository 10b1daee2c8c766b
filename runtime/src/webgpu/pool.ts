/** Buffers that no command uses any more. The oldest go first when there are too many. */
export class Pool {
  readonly #free: GPUBuffer[] = [];
  #bytes = 0;

  constructor(readonly capacity: () => number) {}

  /** A buffer of exactly this size, since a shader can measure it. */
  take(size: number, usage: number): GPUBuffer | undefined {
    const at = this.#free.findLastIndex((buffer) => buffer.size === size && buffer.usage === usage);
    if (at < 0) return undefined;
    this.#bytes -= size;
    return this.#free.splice(at, 1)[0];
  }

  give(buffer: GPUBuffer): void {
    if (buffer.size > this.capacity()) return buffer.destroy();
    this.#free.push(buffer);
    this.#bytes += buffer.size;
    while (this.#bytes > this.capacity() || this.#free.length > 256) this.#dropOldest();
  }

  clear(): void {
    while (this.#free.length > 0) this.#dropOldest();
  }

  #dropOldest(): void {
    const [oldest] = this.#free.splice(0, 1);
    this.#bytes -= oldest.size;
    oldest.destroy();
  }
}
