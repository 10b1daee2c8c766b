// The CPU tier: the function as written, in generated JavaScript.

import type { Argument, BufferArgument, Call, CpuFunction, Triple, Words } from '../call.js';
import type { Parameter } from '../plan.js';
import { mustFit, overflow } from '../pushes.js';
import { keepResult, loadSources } from '../sources.js';
import type { Outcome, Tier } from '../tier.js';
import { fromHost, packing, toHost, writeBack } from '../values.js';
import type { NumberArray, Value } from '../values.js';
import { pushedLengths } from './memory.js';
import { CpuTexture } from './texture.js';

export function openCpu(): Tier {
  return { name: 'cpu', lost: new Promise(() => {}), refuse, run, wait: async () => {}, dispose: () => {} };
}

function refuse({ program, args }: Call): string | undefined {
  if (typeof program.cpu === 'string') return program.cpu;
  const at = args.findIndex((it) => it.kind === 'texture' && it.image && !('data' in it.image));
  return at < 0 ? undefined : `\`${program.plan.parameters[at].name}\` is neither an ImageData nor a Texture`;
}

/** An argument as generated code takes it, and what keeps the value that the code leaves. */
interface Loaded {
  value: unknown;
  keep?: (value: Value) => void;
}

async function run(call: Call): Promise<Outcome> {
  const { program, args, workgroups } = call;
  await loadSources(call);
  for (const [position, argument] of args.entries()) {
    if ('store' in argument) await argument.store?.onHost(program.plan.parameters[position].written);
    if (argument.kind === 'buffer') await argument.count?.array.store.onHost(true);
  }
  if (workgroups && !Array.isArray(workgroups)) await workgroups.array.store.onHost(false);
  return runAtOnce(call);
}

/** All of the call's data must be on the host. */
export function runAtOnce(call: Call): Outcome {
  const { program, args, constants, workgroups, canvas } = call;
  const { parameters, output } = program.plan;
  const grown = output?.kind === 'grown' ? output.parameter : undefined;
  const loaded = args.map((it, at) => (at === grown ? growing(it as BufferArgument) : load(parameters[at], it)));
  const pushed = program.pushed?.filter((position) => position !== grown) ?? [];
  const values = loaded.map((it) => it.value);

  const counted: [object, Uint32Array][] = [];
  for (const position of pushed) {
    const argument = args[position];
    const cell = argument.kind === 'buffer' && argument.count ? wordsAt(argument.count) : new Uint32Array(1);
    counted.push([values[position] as object, cell]);
  }
  const counts = !workgroups || Array.isArray(workgroups) ? workgroups : wordsAt(workgroups);
  const extent = (canvas ? [canvas.width, canvas.height, 1] : [...(counts?.slice(0, 3) ?? [1, 1, 1])]) as Triple;
  const context = canvas?.getContext('2d') as CanvasRenderingContext2D | null | undefined;
  if (context === null) throw new TypeError(`${program.plan.name}: \`canvas\` already has another kind of context`);
  if (context && extent.includes(0)) return { dispatches: 0, submissions: 0 };
  const frame = context?.createImageData(extent[0], extent[1]);

  try {
    counted.forEach(([array, cell]) => pushedLengths.set(array, cell[0]));
    const result = (program.cpu as CpuFunction)(values, { constants, extent, pixels: frame?.data });
    loaded.forEach(({ keep }, position) => parameters[position].written && keep?.(values[position] as Value));
    counted.forEach(([array, cell]) => (cell[0] = pushedLengths.get(array) ?? 0));
    keepResult(call, result);
    if (frame) context?.putImageData(frame, 0, 0);
    const overflows = pushed.map(
      (position, at) => mustFit(call, position) && overflow(call, position, counted[at][1][0]),
    );
    return { result, dispatches: 0, submissions: 0, failure: Promise.resolve(overflows.find(Boolean)) };
  } finally {
    pushedLengths.clear();
  }
}

function wordsAt({ array, index }: Words): Uint32Array {
  return (array.store.data as Uint32Array).subarray(index);
}

function growing({ store, layout }: BufferArgument): Loaded {
  return { value: [], keep: (value) => store.replace(toHost(layout, value)) };
}

function load(parameter: Parameter, argument: Argument): Loaded {
  switch (argument.kind) {
    case 'value':
      return argument;
    case 'source':
    case 'own':
      throw new Error(`\`${parameter.name}\` was not loaded`);
    case 'collection':
      return { value: argument.entries };
    case 'sampler':
      return { value: argument };
    case 'texture': {
      const { width, height } = argument;
      if (!argument.store)
        return {
          value: new CpuTexture(width, height, 'rgba8unorm', new Uint8Array((argument.image as ImageData).data)),
        };
      const bytes = argument.store.data as Uint8Array;
      return { value: new CpuTexture(width, height, argument.format, bytes) };
    }
    case 'buffer': {
      const { store, layout } = argument;
      const data = store.data as NumberArray;
      if (parameter.kind === 'binding' && parameter.layout.kind === 'scalar') {
        return { value: data[0], keep: (value) => (data[0] = value as number) };
      }
      if (packing(layout)?.width === 1) return { value: data };
      const keep = (value: Value): void =>
        packing(layout) ? writeBack(data, toHost(layout, value), layout) : store.replace(toHost(layout, value));
      return { value: fromHost(layout, data), keep };
    }
  }
}
