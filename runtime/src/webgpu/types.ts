// WebGPU's types, for the declarations that hosts read. Their TypeScript may know nothing of WebGPU.

type Known<Name extends string> = typeof globalThis extends Record<Name, { prototype: infer T }> ? T : object;

export type GpuDevice = Known<'GPUDevice'>;
export type GpuBuffer = Known<'GPUBuffer'>;
export type GpuTexture = Known<'GPUTexture'>;
export type GpuTextureView = Known<'GPUTextureView'>;
export type GpuSampler = Known<'GPUSampler'>;

/** Such as `GPUBuffer`. It also works where WebGPU comes from a library, and has no globals. */
export function interfaceOf(given: unknown): string | undefined {
  return (given as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag];
}
