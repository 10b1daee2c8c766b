// What a host can learn of an entry, to make a pipeline of its own.

import type { Located, Program } from './call.js';
import { PLAN_VERSION } from './plan.js';
import type { Binding, Layout } from './plan.js';
import { describe } from './values.js';
import { VERSION } from './version.js';
import { STAGE } from './webgpu/flags.js';
import { layoutEntries } from './webgpu/layouts.js';

/** A `@vertex` entry, with the types of its bindings and of its attributes. */
export interface VertexEntry<B = never, A = never> {
  readonly name: string;
  readonly stage: 'vertex';
  /** Only a type. */
  readonly $takes?: (bindings: B, attributes: A) => void;
}

/** A `@fragment` entry that takes values from a vertex entry. */
export interface FragmentEntry<B = never> {
  readonly name: string;
  readonly stage: 'fragment';
  /** Only a type. */
  readonly $takes?: (bindings: B) => void;
}

export interface Shader {
  name: string;
  stage: 'vertex' | 'fragment' | 'compute';
  /** A module with this entry and what it reaches. */
  wgsl: string;
  entryPoint: string;
  /** GLSL ES 3.00, for a vertex or a fragment entry that has such a form. */
  glsl?: { source: string; bindings: object[]; overrides: { name: string; macro: string }[] };
  /** A buffer also has the `layout` of its bytes. */
  bindings: (Binding & { layout?: Layout })[];
  /** For each group, the `entries` of its `GPUBindGroupLayout`. */
  bindGroupLayouts: { binding: number; visibility: number }[][];
  /** For a vertex entry. Each has the stride of an array of it in storage. */
  attributes: { name: string; shaderLocation: number; format: string; arrayStride: number }[];
  /** `id` is the name in the WGSL, if the entry reaches it. */
  overrides: { name: string; id?: string; default: number }[];
  features: string[];
}

/** The default export of a shader that has entries. It is plain data, so it survives `JSON.stringify`. */
export interface Manifest {
  schema: 1;
  compiler: string;
  /** One module with every entry. */
  wgsl: string;
  entries: (Shader & { program: object })[];
}

const programs = new WeakMap<object, Program>();

export function register<T extends object>(exported: T, program: Program): T {
  programs.set(exported, program);
  return exported;
}

export function programOf(exported: unknown): Program | undefined {
  return programs.get(exported as object);
}

export function checkFormat({ plan: { name, version } }: Program): void {
  if (version !== PLAN_VERSION)
    throw new Error(`${name} was built by another version of typeshade than this runtime; rebuild it with this one`);
}

/** WebGPU's name, such as `float32x3`. */
export function vertexFormat({ layout: { element } }: Located): string {
  const { scalar, length = 1 } = element as { scalar: string; length?: number };
  const word = { i32: 'sint32', u32: 'uint32' }[scalar] ?? 'float32';
  return length === 1 ? word : `${word}x${length}`;
}

/** The code and the layouts of a vertex, a fragment or a compute entry. */
export function shaderOf(entry: VertexEntry | FragmentEntry | ((...given: never[]) => unknown)): Shader {
  const program = programOf(entry);
  if (!program?.plan.gpu) throw new TypeError(`shaderOf() takes an entry of a shader, not ${describe(entry)}`);
  const { name, kind, parameters, overrides, gpu } = program.plan;
  const stage = kind as Shader['stage'];
  const [{ wgsl, entry: entryPoint, bindings, features }] = gpu.passes;
  const visibility = { vertex: STAGE.VERTEX, fragment: STAGE.FRAGMENT, compute: STAGE.COMPUTE }[stage];
  const withLayout = (binding: Binding): Shader['bindings'][number] => {
    const parameter = parameters.find((it) => it.name === binding.name);
    return parameter?.kind === 'binding' ? { ...binding, layout: parameter.layout } : binding;
  };
  const attribute = (input: Located): Shader['attributes'][number] => {
    const { name: attributeName, location, layout } = input;
    return { name: attributeName, shaderLocation: location, format: vertexFormat(input), arrayStride: layout.stride };
  };
  const shader: Shader = {
    name,
    stage,
    wgsl,
    entryPoint,
    glsl: typeof program.webgl2 === 'string' ? undefined : program.webgl2.passes[0].frame,
    bindings: bindings.map(withLayout),
    bindGroupLayouts: layoutEntries(bindings, () => visibility),
    attributes: stage === 'vertex' ? (program.io?.inputs.map(attribute) ?? []) : [],
    overrides,
    features,
  };
  // A copy that is plain data: a layout also names the host's classes.
  return JSON.parse(JSON.stringify(shader));
}

export function manifest(entries: Parameters<typeof shaderOf>[0][], wgsl: string): Manifest {
  const describeEntry = (entry: (typeof entries)[number]): Manifest['entries'][number] => {
    const { plan, integerGpu, io } = programOf(entry)!;
    const reason = 'a loaded program runs on WebGPU';
    const program: Program = { plan, integerGpu, io, webgl2: reason, cpu: reason, promised: ['webgpu'], arity: 0 };
    return { ...shaderOf(entry), program };
  };
  return { schema: 1, compiler: VERSION, wgsl, entries: entries.map(describeEntry) };
}
