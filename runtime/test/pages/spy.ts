/** What was asked of the WebGPU API. Sizes are in bytes. */
export interface Counts {
  uploads: number[];
  downloads: number[];
  dispatches: number[][];
  submissions: number;
  buffers: number;
  /** The constants of each new compute pipeline. */
  pipelines: Record<string, number>[];
  shaders: string[];
}

type Method = (this: { size: number }, ...args: never[]) => unknown;

export async function counted<T>(work: () => Promise<T>): Promise<Counts & { result: T }> {
  const counts: Counts = {
    uploads: [],
    downloads: [],
    dispatches: [],
    submissions: 0,
    buffers: 0,
    pipelines: [],
    shaders: [],
  };
  const undo: (() => void)[] = [];
  const watch = (owner: string, name: string, note: Method): void => {
    const { prototype } = (globalThis as unknown as Record<string, { prototype: Record<string, Method> }>)[owner];
    const original = prototype[name];
    prototype[name] = function (...args) {
      note.apply(this, args);
      return original.apply(this, args);
    };
    undo.push(() => (prototype[name] = original));
  };
  watch('GPUQueue', 'writeBuffer', (_: unknown, __: number, data: ArrayBufferView) =>
    counts.uploads.push(data.byteLength),
  );
  watch('GPUQueue', 'submit', () => counts.submissions++);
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
  try {
    const result = await work();
    return { ...counts, result };
  } finally {
    undo.forEach((restore) => restore());
  }
}
