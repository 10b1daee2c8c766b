// Reads what the user types into the form. Each reader throws a message for them.

import JSON5 from 'json5';

const MOST_WORKGROUPS = 2 ** 32 - 1;

/** JSON, with numbers and keys as a shader writes them: `1.`, `.5`, `Infinity`, `{ x: 1 }`. */
export function readValue(label: string, text: string): unknown {
  try {
    // JSON has no such numbers, so they travel as strings.
    return JSON5.parse(text, (_, it) => (typeof it === 'number' && !Number.isFinite(it) ? String(it) : it));
  } catch (error) {
    const reason = (error as Error).message.replace(/^JSON5: /, '');
    throw new Error(`\`${label}\` needs a value such as 1.5, [1, 2] or { x: 1 }: ${reason}.`, { cause: error });
  }
}

export function readWorkgroups(text: string): number[] {
  const parts = text.replace(/^\s*\[(.*)\]\s*$/s, '$1').split(',');
  const counts = parts.map((part) => (part.trim() ? Number(part) : NaN));
  if (counts.length <= 3 && counts.every((it) => Number.isInteger(it) && it >= 0 && it <= MOST_WORKGROUPS))
    return counts;
  throw new Error('Workgroups must be one to three whole numbers, such as 4 or [4, 2, 1].');
}
