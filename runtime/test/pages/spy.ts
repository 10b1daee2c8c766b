/** What was asked of the WebGPU API. Sizes are in bytes. */
export interface Counts {
  uploads: number[];
  downloads: number[];
  dispatches: number[][];
  submissions: number;
  buffers: number;
  bindGroups: number;
  /** The constants of each new compute pipeline. */
  pipelines: Record<string, number>[];
  shaders: string[];
}

/** What was asked of WebGL2. */
export interface Draws {
  /** For each draw, the function that its shader names, if it names one. */
  draws: (string | undefined)[];
  /** In texels. */
  uploaded: number;
  downloaded: number;
}

type Method = (this: { size: number } & WebGL2RenderingContext, ...args: never[]) => unknown;

/** `watch` notes the calls of a method, until the work of `during` is done. */
function spy(): {
  watch(owner: string, name: string, note: Method): void;
  during<T>(work: () => Promise<T>): Promise<T>;
} {
  const undo: (() => void)[] = [];
  return {
    watch(owner, name, note) {
      const { prototype } = (globalThis as unknown as Record<string, { prototype: Record<string, Method> }>)[owner];
      const original = prototype[name];
      prototype[name] = function (...args) {
        note.apply(this, args);
        return original.apply(this, args);
      };
      undo.push(() => (prototype[name] = original));
    },
    during: (work) => work().finally(() => undo.forEach((restore) => restore())),
  };
}

/** `contexts` gets each context that draws. */
export async function drawn<T>(
  work: () => Promise<T>,
  contexts = new Set<WebGL2RenderingContext>(),
): Promise<Draws & { result: T }> {
  const counts: Draws = { draws: [], uploaded: 0, downloaded: 0 };
  const { watch, during } = spy();
  watch('WebGL2RenderingContext', 'drawArrays', function () {
    const shaders = this.getAttachedShaders(this.getParameter(this.CURRENT_PROGRAM)) ?? [];
    counts.draws.push(/`(\w+)`/.exec(shaders.map((shader) => this.getShaderSource(shader)).join(''))?.[1]);
    contexts.add(this);
  });
  watch('WebGL2RenderingContext', 'texSubImage2D', (...args: number[]) => (counts.uploaded += args[4] * args[5]));
  watch('WebGL2RenderingContext', 'readPixels', (...args: number[]) => (counts.downloaded += args[2] * args[3]));
  const result = await during(work);
  return { ...counts, result };
}

export async function counted<T>(work: () => Promise<T>): Promise<Counts & { result: T }> {
  const counts: Counts = {
    uploads: [],
    downloads: [],
    dispatches: [],
    submissions: 0,
    buffers: 0,
    bindGroups: 0,
    pipelines: [],
    shaders: [],
  };
  const { watch, during } = spy();
  watch('GPUQueue', 'writeBuffer', (_: unknown, __: number, data: ArrayBufferView) =>
    counts.uploads.push(data.byteLength),
  );
  watch('GPUQueue', 'submit', () => counts.submissions++);
  watch('GPUDevice', 'createBindGroup', () => counts.bindGroups++);
  watch('GPUBuffer', 'mapAsync', function () {
    counts.downloads.push(this.size);
  });
  watch('GPUDevice', 'createBuffer', (it: { size: number; mappedAtCreation?: boolean }) => {
    counts.buffers++;
    if (it.mappedAtCreation) counts.uploads.push(it.size);
  });
  watch('GPUDevice', 'createShaderModule', (it: { code: string }) => counts.shaders.push(it.code));
  watch('GPUComputePassEncoder', 'dispatchWorkgroups', (...shape: number[]) => counts.dispatches.push(shape));
  for (const name of ['createComputePipeline', 'createComputePipelineAsync']) {
    watch('GPUDevice', name, (it: { compute: { constants?: Record<string, number> } }) =>
      counts.pipelines.push(it.compute.constants ?? {}),
    );
  }
  const result = await during(work);
  return { ...counts, result };
}
