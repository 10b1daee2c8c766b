// Values that go from one call to the next through buffers: a result that is kept, and a parameter that takes one.

import type { Call } from './call.js';
import { descend } from './cells.js';
import { hasDoubles } from './doubles.js';
import { valueAt } from './flat.js';
import type { Layout } from './plan.js';
import type { NumberArray, Value } from './values.js';

/** Puts a result that the host has into the buffers that the caller got for it. */
export function keepResult({ results = [] }: Call, result: Value | undefined): void {
  for (const { path, layout, rows, array } of result === undefined ? [] : results) {
    const value = descend(result!, path);
    array.store.replace(rows.fromValues(layout.kind === 'array' ? (value as Value[]) : [value]));
  }
}

/** Whether the host must wait for the value of the `source` at this position, even on WebGPU. */
export function isNeededOnHost({ program, args }: Call, position: number): boolean {
  const { parameters, checks, preflight, gpu } = program.plan;
  const [parameter, argument] = [parameters[position], args[position]];
  if (argument.kind !== 'source') return false;
  if (parameter.kind !== 'value' || parameter.layout.kind === 'matrix' || hasDoubles(parameter.layout)) return true;
  const steps = gpu?.steps ?? [];
  const calls = [checks?.call, preflight?.call, ...steps.filter((step) => step.op === 'host')];
  const isOverwritten = args.some(
    (it, at) => it.kind === 'buffer' && it.store === argument.array.store && parameters[at].written,
  );
  return (
    isOverwritten ||
    steps.some((step) => step.op === 'repeat') ||
    calls.some((call) => call?.inputs.includes(parameter.value))
  );
}

/** Makes values of the sources that `isWanted` picks. It waits for the calls that write them. */
export async function loadSources(
  call: Call,
  isWanted: (call: Call, position: number) => boolean = () => true,
): Promise<void> {
  for (const [position, argument] of call.args.entries()) {
    if (argument.kind !== 'source' || !isWanted(call, position)) continue;
    const { layout } = call.program.plan.parameters[position] as { layout: Layout };
    const numbers = (await argument.array.store.onHost(false)) as NumberArray;
    call.args[position] = { kind: 'value', value: valueAt(layout, numbers) };
  }
}
