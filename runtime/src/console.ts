// Prints the `console` calls that a GPU has recorded.

import { join } from './doubles.js';
import { assemble } from './flat.js';
import type { Logged, Scalar } from './plan.js';

/** The records of one dispatch. That is room for some thousands of calls. */
export const CONSOLE_BYTES = 1 << 17;

/** The words before the first record: a cursor, and the count of calls that did not fit. */
const HEADER = 2;

interface Line {
  invocation: Uint32Array;
  method: string;
  given: unknown[];
}

export function printRecords(name: string, calls: Logged[], bytes: ArrayBuffer): void {
  const [words, floats] = [new Uint32Array(bytes), new Float32Array(bytes)];
  let at = HEADER;
  const next = (scalar: Scalar): number => {
    if (scalar === 'f64') return join(floats[at++], floats[at++]);
    return scalar === 'f32' ? floats[at++] : scalar === 'i32' ? words[at++] | 0 : words[at++];
  };
  const lines: Line[] = [];
  // A call that did not fit left zeros.
  while (words[at]) {
    const { method, labels, values } = calls[words[at] - 1];
    const invocation = words.subarray(at + 1, (at += 4));
    const layouts = values.values();
    lines.push({ invocation, method, given: labels.map((label) => label ?? assemble(layouts.next().value!, next)) });
  }
  lines.sort(({ invocation: a }, { invocation: b }) => a[2] - b[2] || a[1] - b[1] || a[0] - b[0]);
  for (const { method, given } of lines) console[method as 'log'](...given);
  if (words[1] > 0) console.warn(`typeshade: ${words[1]} more \`console\` calls of \`${name}\` did not fit on the GPU`);
}
