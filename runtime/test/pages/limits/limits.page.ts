// Calls a shader that the test has built, on a device with WebGPU's default limits or on the runtime's own.

import { configure } from 'typeshade/runtime';
import type { TierName } from 'typeshade/runtime';

interface Gpu {
  requestAdapter(): Promise<{ requestDevice(): Promise<object> }>;
}

export interface Trial {
  /** Of the module, whose export `f` writes `out`. */
  path: string;
  /** How many arrays a kernel function takes before `out`. An entry takes bindings instead. */
  arrays?: number;
  /** The length of the uniform `table`. */
  table?: number;
  prefer?: TierName[];
  hasDefaultLimits?: boolean;
}

const defaultDevice = async (): Promise<object> =>
  (await (navigator as unknown as { gpu: Gpu }).gpu.requestAdapter()).requestDevice();

/** Gives what the call leaves in `out`, or its error. It calls twice. */
export async function attempt({ path, arrays, table, prefer, hasDefaultLimits }: Trial): Promise<number | string> {
  configure({ prefer, device: hasDefaultLimits ? await defaultDevice() : undefined });
  const { f } = await import(/* @vite-ignore */ path);
  const out = new Float32Array(1);
  const inputs = Array.from({ length: arrays ?? 0 }, () => Float32Array.of(1));
  const bindings = table ? { out, table: { v: Array.from({ length: table }, () => [1, 1, 1, 1]) } } : { out };
  const run = (): Promise<void> => (arrays === undefined ? f(bindings, 1) : f(...inputs, out));
  try {
    await run();
    await run();
    return out[0];
  } catch (error) {
    return (error as Error).message;
  }
}

export async function beyondF32(path: string): Promise<number> {
  configure({ prefer: undefined });
  const { f } = await import(/* @vite-ignore */ path);
  const out = new Float64Array(1);
  for (const value of [1, 1e40, 1e50]) await f(value, out);
  return out[0];
}

/** The browser's first complaint about a module. */
export async function complaint(code: string): Promise<string | undefined> {
  type Module = { getCompilationInfo(): Promise<{ messages: { message: string }[] }> };
  const device = (await defaultDevice()) as { createShaderModule(it: { code: string }): Module };
  return (await device.createShaderModule({ code }).getCompilationInfo()).messages[0]?.message;
}
