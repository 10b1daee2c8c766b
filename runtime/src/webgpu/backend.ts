// A WebGPU device as the driver of plans sees it.

import { byteLength, tailOf } from '../bytes.js';
import type { Argument, Constants, Triple } from '../call.js';
import type { Backend } from '../driver.js';
import type { Layout, Pass, Space, Tuned } from '../plan.js';
import { firstFailure, tuning } from '../tier.js';
import { Arenas } from './arena.js';
import type { UniformPart } from './arena.js';
import { BUFFER, MAP_READ } from './flags.js';
import { fits } from './limits.js';
import { Pipelines } from './pipelines.js';
import { Pool } from './pool.js';
import { Textures } from './textures.js';

export type Handle = GPUTextureView | GPUSampler | UniformPart;
type Command = (encoder: GPUCommandEncoder) => void;
type Dispatching = (pass: GPUComputePassEncoder) => void;
type ComputePass = { dispatches: Dispatching[]; timestampWrites?: GPUComputePassTimestampWrites };
type Fill = (encoder: GPUCommandEncoder, staging: GPUBuffer) => void;
/** Gives the error of a submission, or `undefined`. */
type Submitted = Promise<unknown> | undefined;

const USAGES = {
  storage: BUFFER.STORAGE | BUFFER.COPY_SRC | BUFFER.COPY_DST | BUFFER.INDIRECT | BUFFER.VERTEX | BUFFER.INDEX,
  uniform: BUFFER.UNIFORM | BUFFER.COPY_DST,
  staging: BUFFER.MAP_READ | BUFFER.COPY_DST,
};

/** Commands wait in a list until `submit`, so that one error scope covers them and never spans an `await`. */
export class WebGpuBackend implements Backend<GPUBuffer, Handle, Pass> {
  readonly pipelines: Pipelines;
  readonly lost: Promise<string>;
  submissions = 0;
  readonly #pool: Pool;
  readonly #textures = new Textures(this);
  readonly #arenas = new Arenas(this);
  readonly #isEmulated: boolean;
  readonly #commands: (Command | ComputePass)[] = [];
  /** While work is timed, the query set of each of its passes. */
  #stopwatches: GPUQuerySet[] | undefined;
  readonly #cleanups: ((submitted: Submitted) => void)[] = [];
  /** What a host's own device must be rid of at the end. */
  readonly #live = new Set<{ destroy(): void }>();
  #failures: Promise<unknown>[] = [];
  #loss: Error | undefined;

  constructor(
    readonly device: GPUDevice,
    poolBytes: () => number,
  ) {
    this.pipelines = new Pipelines(device);
    this.#pool = new Pool(poolBytes);
    this.#isEmulated = device.adapterInfo?.isFallbackAdapter || device.adapterInfo?.architecture === 'swiftshader';
    this.lost = device.lost.then(({ message, reason }) => {
      this.#loss = new Error(`the WebGPU device was lost: ${message || reason}`);
      return this.#loss.message;
    });
  }

  checkAlive(): void {
    if (this.#loss) throw this.#loss;
  }

  /** A struct's unsized field starts before the struct's end, and the shader takes off what fits in between. */
  bufferSize(layout: Layout, length: number): number {
    const tail = tailOf(layout);
    return tail && layout.kind === 'struct' ? layout.size + length * tail.stride : byteLength(layout, length);
  }

  createBuffer(size: number, bytes: Uint8Array | undefined, space: Space): GPUBuffer {
    const most = Math.min(this.device.limits.maxBufferSize, this.device.limits.maxStorageBufferBindingSize);
    if (size > most) throw new RangeError(`the call needs a buffer of ${size} bytes, and the device allows ${most}`);
    const reused = this.#pool.take(size, USAGES[space]);
    const buffer = reused ?? this.device.createBuffer({ size, usage: USAGES[space] });
    const filled = bytes?.length ?? 0;
    if (bytes && filled > 0) this.device.queue.writeBuffer(buffer, 0, bytes);
    if (reused && filled < size) this.record((encoder) => encoder.clearBuffer(buffer, filled));
    return this.keep(buffer);
  }

  /** A buffer that may hold anything. */
  takeUniform(size: number): GPUBuffer {
    return this.keep(
      this.#pool.take(size, USAGES.uniform) ?? this.device.createBuffer({ size, usage: USAGES.uniform }),
    );
  }

  stepUniform(bytes: Uint8Array): UniformPart {
    return this.#arenas.add(bytes);
  }

  takes({ pass, cooperates }: Tuned, pays: boolean): boolean {
    return (tuning.isForced || (pays && !(cooperates && this.#isEmulated))) && fits(this.device, pass);
  }

  write(buffer: GPUBuffer, offset: number, bytes: Uint8Array): void {
    if (this.#commands.length === 0) return this.device.queue.writeBuffer(buffer, offset, bytes);
    // The queue would write before the commands that wait.
    const staged = this.createBuffer(bytes.length, bytes, 'storage');
    this.copy(staged, 0, buffer, offset, bytes.length);
    this.destroy(staged);
  }

  copy(from: GPUBuffer, fromOffset: number, to: GPUBuffer, toOffset: number, size: number): void {
    this.record((encoder) => encoder.copyBufferToBuffer(from, fromOffset, to, toOffset, size));
  }

  read(buffer: GPUBuffer, size: number): Promise<ArrayBuffer> {
    return this.download(size, (encoder, staging) => encoder.copyBufferToBuffer(buffer, 0, staging, 0, size));
  }

  readLater(buffer: GPUBuffer, size: number): Promise<ArrayBuffer> {
    return this.#downloadLater(size, (encoder, staging) => encoder.copyBufferToBuffer(buffer, 0, staging, 0, size));
  }

  /** Submits, and gives the bytes that `fill` copies. */
  download(size: number, fill: Fill): Promise<ArrayBuffer> {
    const bytes = this.#downloadLater(size, fill);
    void this.submit();
    return bytes;
  }

  async #downloadLater(size: number, fill: Fill): Promise<ArrayBuffer> {
    this.checkAlive();
    const staging = this.#pool.take(size, USAGES.staging) ?? this.device.createBuffer({ size, usage: USAGES.staging });
    this.record((encoder) => fill(encoder, staging));
    const { submitted } = await new Promise<{ submitted: Submitted }>((resolve) =>
      this.afterSubmit((it) => resolve({ submitted: it })),
    );
    const [refusal, unmapped] = await Promise.all([
      submitted,
      staging.mapAsync(MAP_READ).catch((error: unknown) => error),
    ]);
    if (refusal || unmapped) {
      staging.destroy();
      throw (
        this.#loss ??
        refusal ??
        new Error('WebGPU could not read a result back; its device may be lost', { cause: unmapped })
      );
    }
    const bytes = staging.getMappedRange().slice(0);
    staging.unmap();
    this.#pool.give(staging);
    return bytes;
  }

  destroy(buffer: GPUBuffer): void {
    this.free(buffer, () => this.#pool.give(buffer));
  }

  handle(argument: Argument | undefined, writes: boolean): Handle | Promise<Handle> {
    return this.#textures.handle(argument, writes);
  }

  async dispatch(
    pass: Pass,
    resources: (GPUBuffer | Handle)[],
    workgroups: Triple | GPUBuffer,
    constants: Constants,
  ): Promise<void> {
    const pipeline = await this.pipelines.compute(pass, constants);
    if (typeof this.#commands.at(-1) !== 'object')
      this.#commands.push({ dispatches: [], timestampWrites: this.#stopwatch() });
    (this.#commands.at(-1) as ComputePass).dispatches.push((compute) => {
      compute.setPipeline(pipeline);
      this.pipelines.bind(compute, pass, resources);
      if (Array.isArray(workgroups)) compute.dispatchWorkgroups(...workgroups);
      else compute.dispatchWorkgroupsIndirect(workgroups, 0);
    });
  }

  /** Runs `work`. If the device has `timestamp-query`, the nanoseconds of its dispatches follow its submission. */
  async timed<T>(work: () => Promise<T>): Promise<[T, Promise<number> | undefined]> {
    if (!this.device.features.has('timestamp-query')) return [await work(), undefined];
    const sets: GPUQuerySet[] = (this.#stopwatches = []);
    const outcome = await work().finally(() => (this.#stopwatches = undefined));
    const times = sets.map(async (set) => {
      const resolved = this.device.createBuffer({ size: 16, usage: BUFFER.QUERY_RESOLVE | BUFFER.COPY_SRC });
      this.record((encoder) => encoder.resolveQuerySet(set, 0, 2, resolved, 0));
      const bytes = this.readLater(resolved, 16);
      [set, resolved].forEach((object) => this.free(object));
      const [start, end] = new BigUint64Array(await bytes);
      return Math.max(Number(end - start), 0);
    });
    const total = Promise.all(times).then((all) => all.reduce((sum, time) => sum + time, 0));
    // The submission reports the same error.
    total.catch(() => {});
    return [outcome, total];
  }

  #stopwatch(): GPUComputePassTimestampWrites | undefined {
    if (!this.#stopwatches) return undefined;
    const querySet = this.device.createQuerySet({ type: 'timestamp', count: 2 });
    this.#stopwatches.push(querySet);
    return { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 };
  }

  record(command: Command): void {
    this.#commands.push(command);
  }

  keep<T extends { destroy(): void }>(object: T): T {
    this.#live.add(object);
    return object;
  }

  /** Runs `cleanup` once no waiting command can name `object`. */
  free(object: { destroy(): void }, cleanup = () => object.destroy()): void {
    this.#live.delete(object);
    if (this.#commands.length === 0) cleanup();
    else this.afterSubmit(cleanup);
  }

  afterSubmit(cleanup: (submitted: Submitted) => void): void {
    this.#cleanups.push(cleanup);
  }

  /** Sends the waiting commands. */
  submit(): Submitted {
    const failure = this.#commands.length > 0 ? this.#send(this.#commands.splice(0)) : undefined;
    this.#cleanups.splice(0).forEach((cleanup) => cleanup(failure));
    if (failure) this.#failures.push(failure);
    return failure;
  }

  /** Runs `work`, submits what it leaves, and tells how that and its own submissions went. */
  async session<T extends { failure?: Promise<unknown> }>(
    work: () => Promise<T>,
  ): Promise<T & { submissions: number; failure: Promise<unknown> }> {
    this.checkAlive();
    const before = this.submissions;
    this.#failures = [];
    const outcome = await work().finally(() => {
      void this.submit();
      this.#arenas.release();
    });
    const failure = firstFailure([...this.#failures.splice(0), outcome.failure]);
    return { ...outcome, submissions: this.submissions - before, failure };
  }

  freeAll(): void {
    this.#pool.clear();
    this.#live.forEach((object) => object.destroy());
    this.#live.clear();
  }

  async #send(commands: (Command | ComputePass)[]): Promise<unknown> {
    const { device } = this;
    let thrown: unknown;
    device.pushErrorScope('validation');
    try {
      const encoder = device.createCommandEncoder();
      this.#arenas.flush();
      for (const command of commands) {
        if (typeof command === 'object') {
          const compute = encoder.beginComputePass({ timestampWrites: command.timestampWrites });
          command.dispatches.forEach((dispatch) => dispatch(compute));
          compute.end();
        } else {
          command(encoder);
        }
      }
      device.queue.submit([encoder.finish()]);
      this.submissions++;
    } catch (error) {
      thrown = error;
    }
    const refusal = await device.popErrorScope().catch((error: Error) => error);
    // A pooled buffer may be one that could not be allocated.
    if (refusal) this.#pool.clear();
    return thrown ?? this.#loss ?? (refusal ? new Error(`WebGPU refused the call: ${refusal.message}`) : undefined);
  }
}
