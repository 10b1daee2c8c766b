// A GPU holds an `f64` as the sum of two `f32`: with fewer digits, and with their range.

import type { Layout } from './plan.js';

const LEAST_F32 = 2 ** -126;
const MOST_F32 = (2 - 2 ** -23) * 2 ** 127;

/** Whether a GPU would take the number for an infinity or for zero, although it is neither. */
function isOutlier(double: number): boolean {
  const size = Math.abs(Math.fround(double));
  return (size < LEAST_F32 || size > MOST_F32) && double !== 0 && Number.isFinite(double);
}

/** An outlier that a call does not read has `MOST_F32` in both words. No arithmetic gives that, so a write shows. */
export function highWord(double: number): number {
  return isOutlier(double) ? MOST_F32 : Math.fround(double);
}

export function lowWord(double: number): number {
  if (isOutlier(double)) return MOST_F32;
  return Number.isFinite(double) ? Math.fround(double - Math.fround(double)) : 0;
}

/** An infinity's low word means nothing, and adding a zero would lose the sign of another. */
export function join(high: number, low: number): number {
  return low === 0 || !Number.isFinite(high) ? high : high + low;
}

const withDoubles = new WeakMap<Layout, boolean>();

export function hasDoubles(layout: Layout): boolean {
  if ('scalar' in layout) return layout.scalar === 'f64';
  if (layout.kind === 'array') return hasDoubles(layout.element);
  const known = withDoubles.get(layout) ?? layout.fields.some((field) => hasDoubles(field.layout));
  withDoubles.set(layout, known);
  return known;
}

type Parts = Record<string | number, unknown>;

/** Visits the key and the layout of each part that holds doubles, until `visit` gives something. */
function findPart<T>(
  layout: Layout,
  data: unknown,
  visit: (key: string | number, part: Layout) => T | undefined,
): T | undefined {
  if (!hasDoubles(layout)) return undefined;
  let found: T | undefined;
  if (layout.kind === 'struct') {
    for (const { name, key, layout: part } of layout.fields.filter((field) => hasDoubles(field.layout)))
      found ??= visit(key && key in (data as Parts) ? key : name, part);
    return found;
  }
  const part = layout.kind === 'array' ? layout.element : layout;
  const { length } = data as ArrayLike<unknown>;
  for (let at = 0; at < length && found === undefined; at++) found = visit(at, part);
  return found;
}

/** `data` is in the host's form, or in that of generated code. */
export function firstOutlier(layout: Layout, data: unknown): number | undefined {
  if (typeof data === 'number') return isOutlier(data) && hasDoubles(layout) ? data : undefined;
  return findPart(layout, data, (key, part) => firstOutlier(part, (data as Parts)[key]));
}

/** Gives each double in `returned` that came back as it went all the bits that it has in `given`. */
export function restore(layout: Layout, returned: unknown, given: unknown): void {
  findPart(layout, returned, (key, part) => {
    const [now, before] = [(returned as Parts)[key], (given as Parts)[key]];
    if (typeof before !== 'number') restore(part, now, before);
    else if (Object.is(now, join(highWord(before), lowWord(before)))) (returned as Parts)[key] = before;
  });
}
