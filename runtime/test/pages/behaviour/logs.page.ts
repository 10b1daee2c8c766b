// `console` calls, under the development server. Each tier prints the same.

import { f32 } from './devices.ts';
import { contains, equal } from './expect.ts';
import { chatter, settle, visit } from './logs.shade.ts';

async function printed(work: () => Promise<unknown>): Promise<unknown[][]> {
  const lines: unknown[][] = [];
  const { log, warn } = console;
  console.log = (...given) => lines.push(given);
  console.warn = (...given) => lines.push(['!', ...given]);
  await work().finally(() => Object.assign(console, { log, warn }));
  return lines.filter(([, first]) => !String(first).includes('runs on cpu'));
}

export async function linesComeByInvocationAndThenInProgramOrder(): Promise<void> {
  equal(await printed(() => visit({ seen: new Uint32Array(4) }, 1)), [
    [0, 'of', 0],
    [0.5, 'of', 0],
    ['!', 'cell', { at: [0, -1], isOn: false }],
    [0, 'of', 1],
    ['!', 'cell', { at: [-1, -1], isOn: true }],
    [0.5, 'of', 1],
  ]);
}

export async function aKernelFunctionPrintsOutsideItsLoops(): Promise<void> {
  equal(await printed(() => settle(f32(1, 2))), [['total', 3, 1]]);
}

export async function callsThatDoNotFitAreCounted(machine: string): Promise<void> {
  const lines = await printed(() => chatter({ seen: new Uint32Array(1) }, 128));
  if (machine === 'cpu') return equal(lines.length, 8192);
  contains(String(lines.at(-1)), `${8192 - (lines.length - 1)} more \`console\` calls of \`chatter\` did not fit`);
}
