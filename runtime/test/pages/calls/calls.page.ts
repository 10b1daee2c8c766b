// Makes the calls of fixtures, whose values are JSON, through generated modules.

import { CpuTexture } from 'typeshade/internal';
import { configure, createDevice } from 'typeshade/runtime';
import type { Device, Resident, TexelFormat, Texture, TierName } from 'typeshade/runtime';
import type { Program } from '../node_modules/typeshade/dist/call.js';
import { texelSize } from '../node_modules/typeshade/dist/formats.js';
import type { Layout, Parameter } from '../node_modules/typeshade/dist/plan.js';
import { tuning } from '../node_modules/typeshade/dist/tier.js';
import { ARRAY_TYPES, packing } from '../node_modules/typeshade/dist/values.js';
import { plain } from './expect.ts';

interface Request {
  call: string;
  args?: Record<string, unknown>;
  workgroups?: number[];
  constants?: Record<string, unknown>;
  fp64?: 'float' | 'integer';
}

type Exported = ((...args: unknown[]) => unknown) & { program?: Partial<Program> & { parameters?: Parameter[] } };
type Picture = { width: number; height: number; texels?: number[][] };

const devices: Record<string, Promise<Device>> = {};

/** The result and the written arguments, or why a host cannot make the call on this tier. */
export async function make(path: string, request: Request, tier: TierName, isTuned: boolean): Promise<unknown> {
  tuning.isForced = isTuned;
  const exported: Exported | undefined = (await import(/* @vite-ignore */ path))[request.call];
  const program = exported?.program;
  if (!exported || !program) return { skipped: 'a host cannot call it' };
  const { plan, arity = 0 } = program;
  if (!plan && tier !== 'cpu') return { skipped: 'a plain function runs on the CPU' };
  if (isTuned && !plan?.gpu?.tuned.length) return { skipped: 'it has no tuned pass', isExcused: true };
  if (tier === 'cpu' && typeof program.cpu === 'string') return { skipped: "a host's CPU tier refuses it" };
  if (tier === 'webgl2' && typeof program.webgl2 === 'string') return { skipped: 'its verdict is no' };
  const reshapes = plan?.overrides.some(
    (it) => it.isExtent && (request.constants?.[it.name] ?? it.default) !== it.default,
  );
  if (tier === 'webgl2' && reshapes) return { skipped: 'its constants change the workgroup', isExcused: true };

  const options = { prefer: [tier], fp64Flavor: request.fp64 ?? 'float' };
  configure(options);
  const output = plan?.output && plan.parameters[plan.output.parameter];
  const isGiven = (it: Parameter, at: number): boolean => at < arity || it.kind !== 'array';
  const parameters =
    plan?.parameters.filter(isGiven) ?? program.parameters!.map((it) => ({ ...it, kind: 'value' }) as Parameter);
  const device = () => (devices[JSON.stringify(options)] ??= createDevice(options));
  const args: unknown[] = [];
  for (const parameter of parameters) args.push(await argument(parameter, request.args?.[parameter.name], device));
  const bindings = Object.fromEntries(parameters.slice(arity).map((it, at) => [it.name, args[arity + at]]));

  let result: unknown;
  if (plan?.kind === 'compute') await exported(bindings, request.workgroups ?? 1, { constants: request.constants });
  else result = await exported(...(plan && parameters.length > arity ? [...args.slice(0, arity), bindings] : args));
  const written: Record<string, unknown> = {};
  for (const [at, parameter] of parameters.entries())
    if (parameter.written) written[parameter.name] = await json(parameter, args[at]);
  return {
    kind: plan?.kind ?? 'function',
    result: plain(output ? await json(output, result) : result),
    written: plain(written),
  };
}

async function argument(parameter: Parameter, given: unknown, device: () => Promise<Device>): Promise<unknown> {
  if (given === undefined) return undefined;
  switch (parameter.kind) {
    case 'collection': {
      const { key, valueLayout } = parameter;
      if (!valueLayout) return new Set((given as unknown[]).map((it) => host(key, it)));
      return new Map((given as unknown[][]).map(([it, value]) => [host(key, it), host(valueLayout, value)]));
    }
    case 'texture': {
      const { width, height, texels = [] } = given as Picture;
      const format = (parameter.format ?? 'rgba32float') as TexelFormat;
      const bytes = new Uint8Array(width * height * texelSize(format));
      const picture = new CpuTexture(width, height, format, bytes);
      texels.forEach((texel, at) => picture.store([at % width, Math.floor(at / width)], texel.map(Number)));
      const texture = (await device()).texture({ size: [width, height], format, storage: true });
      texture.write(bytes);
      return texture;
    }
    case 'sampler':
      return given;
    default: {
      const { layout } = parameter;
      return parameter.written && layout.kind === 'scalar'
        ? ARRAY_TYPES[layout.scalar].of(Number(given))
        : host(layout, given);
    }
  }
}

function host(layout: Layout, given: unknown): unknown {
  const packed = packing(layout);
  if (packed) return new ARRAY_TYPES[packed.scalar]((given as unknown[]).flat().map(Number));
  if (layout.kind === 'scalar') return typeof given === 'string' && !layout.keys ? Number(given) : given;
  if (layout.kind === 'vector' || layout.kind === 'matrix')
    return (given as unknown[]).map((it) => (typeof it === 'string' ? Number(it) : it));
  if (layout.kind === 'array' && !layout.keys) return (given as unknown[]).map((it) => host(layout.element, it));
  const inner = (name: string): Layout =>
    layout.kind === 'array' ? layout.element : layout.fields.find((it) => it.name === name)!.layout;
  return Object.fromEntries(Object.entries(given as object).map(([name, it]) => [name, host(inner(name), it)]));
}

async function json(parameter: Parameter, value: unknown): Promise<unknown> {
  if (parameter.kind === 'texture') {
    const { width, height, format } = value as Texture;
    const picture = new CpuTexture(
      width,
      height,
      format,
      new Uint8Array((await (value as Resident<Uint8Array>).read()).buffer),
    );
    return {
      width,
      height,
      texels: Array.from({ length: width * height }, (_, at) => picture.load([at % width, Math.floor(at / width)])),
    };
  }
  if (!('layout' in parameter)) return value;
  return parameter.layout.kind === 'scalar' ? (value as number[])[0] : nested(parameter.layout, value);
}

/** With each packed array of vectors as a list of lists. */
function nested(layout: Layout, value: unknown): unknown {
  if (layout.kind === 'struct') {
    return Object.fromEntries(
      layout.fields.map((it) => [it.name, nested(it.layout, (value as Record<string, unknown>)[it.name])]),
    );
  }
  const { width = 1 } = packing(layout) ?? {};
  const numbers = value as Float32Array;
  return width === 1
    ? value
    : Array.from({ length: numbers.length / width }, (_, at) => numbers.slice(at * width, (at + 1) * width));
}
