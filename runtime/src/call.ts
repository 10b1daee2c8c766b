// What a generated module gives the runtime, and one checked call of it.

import type { Place } from './cells.js';
import type { ArrayLayout, GpuPlan, HostCall, Layout, Plan } from './plan.js';
import type { Rows } from './rows.js';
import type { Store } from './store.js';
import type { TierName } from './tier.js';
import type { UniformCopy } from './uniform.js';
import type { Collection, Fields, Value } from './values.js';
import type { Pass as WebGl2Pass } from './webgl2/plan.js';

export type Triple = [number, number, number];

/** One kernel function or entry. */
export interface Program {
  plan: Plan;
  /** Replaces `plan.gpu` under the integer flavour of `f64`, where that differs. */
  integerGpu?: GpuPlan;
  /** The WebGL2 tier's own plan, or why it has none. */
  webgl2: GpuPlan<WebGl2Pass> | string;
  /** The tiers whose verdict is yes. */
  promised: TierName[];
  /** The function as written, or why the CPU cannot run it. */
  cpu: CpuFunction | string;
  /** The functions that the plans call by name. Each returns a struct. */
  host?: Record<string, (...inputs: Value[]) => Fields | undefined>;
  /** How many of the plan's parameters are the function's own. The others are arrays that it makes, and bindings. */
  arity: number;
  /** For each of those, what gives the value of an omitted argument. */
  defaults?: ((() => Value) | undefined)[];
  /** The parameters that the function pushes to. */
  pushed?: number[];
  result?: Layout;
  /** For a vertex or a fragment entry. */
  io?: { inputs: Located[]; outputs: Located[] };
}

/** A value of a stage that has a location. `layout` is that of an array of it. */
export interface Located {
  name: string;
  location: number;
  layout: ArrayLayout;
}

/** `values` has one value for each parameter, and holds the written ones afterwards. */
export type CpuFunction = (values: unknown[], launch: CpuLaunch) => Value | undefined;

export interface CpuLaunch {
  constants: Constants;
  /** The workgroups of a compute entry, or the width and height of a frame. */
  extent: Triple;
  /** The frame of a fragment entry. */
  pixels?: Uint8ClampedArray;
}

/** Every override, by the author's name. */
export type Constants = Record<string, number | boolean>;

/** An array parameter or a storage binding. A plain array has a store for the length of the call. */
export interface BufferArgument {
  kind: 'buffer';
  store: Store;
  /** The parameter's, without string keys. A binding of one scalar is an unsized array of one. */
  layout: Layout;
  /** How many elements its unsized array has. */
  length: number;
  /** For a pushed array: the element of a `Uint32Array` that holds its length before and after. */
  count?: Words;
}

/** A place in a resident `Uint32Array`. */
export interface Words {
  array: BufferArgument;
  index: number;
}

export type TextureArgument = { kind: 'texture'; width: number; height: number } & (
  | { image: TexImageSource; store?: undefined }
  /** Its data is a `Uint8Array` of the texels, row by row. */
  | { store: Store; format: string; image?: undefined }
);

/** A buffer, a texture's view or a sampler that the host has made with WebGPU. */
export interface OwnArgument {
  kind: 'own';
  resource: object;
}

export type Argument =
  /** A value parameter or a uniform. A `Uniform` keeps a `copy` on the device. */
  | { kind: 'value'; value: Value; copy?: UniformCopy }
  /** One of those, from a `Buffer` that an earlier call writes. */
  | { kind: 'source'; array: BufferArgument }
  | BufferArgument
  /** A tier adds to `entries`, and the caller's own collection gets them afterwards. */
  | { kind: 'collection'; entries: Collection }
  | TextureArgument
  | OwnArgument
  | { kind: 'sampler'; filter: 'nearest' | 'linear'; address: 'clamp' | 'repeat' | 'mirror' };

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** A call whose arguments all fit. */
export interface Call {
  program: Program;
  /** One for each parameter of the plan. */
  args: Argument[];
  constants: Constants;
  /** For a compute entry. */
  workgroups?: Triple | Words;
  /** For a fragment entry. */
  canvas?: Canvas;
  /** For a kernel function whose caller got buffers for its result. */
  results?: ResultPart[];
}

/** A part of a result, and the array that takes it. */
export interface ResultPart extends Place {
  rows: Rows;
  array: BufferArgument;
}

/** The table of a call's named values, which host functions read and add to. */
export class Values extends Map<string, Value> {
  readonly #program: Program;

  constructor({ program, args }: Call) {
    super();
    this.#program = program;
    args.forEach((argument, position) => {
      const parameter = program.plan.parameters[position];
      if (parameter.kind === 'value' && argument.kind === 'value') {
        this.set(parameter.value, argument.value);
      } else if (parameter.kind === 'array' && argument.kind === 'buffer') {
        this.set(parameter.length, argument.length);
      } else if (parameter.kind === 'collection' && argument.kind === 'collection') {
        this.set(parameter.value, argument.entries).set(parameter.size, argument.entries.size);
      } else if (parameter.kind === 'texture' && argument.kind === 'texture') {
        this.set(parameter.width, argument.width).set(parameter.height, argument.height);
      }
    });
  }

  value(name: string): Value {
    const value = this.get(name);
    if (value === undefined) throw new Error(`the plan of ${this.#program.plan.name} reads \`${name}\` too early`);
    return value;
  }

  number(name: string): number {
    return this.value(name) as number;
  }

  callHost({ function: name, inputs, outputs }: HostCall): void {
    const fields = Object.values(this.#program.host?.[name](...inputs.map((input) => this.value(input))) ?? {});
    outputs.forEach((output, at) => this.set(output, fields[at]));
  }
}
