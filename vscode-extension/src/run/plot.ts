// A small line plot of an array of numbers or vectors: a line for each tier and component.

import type { Tier } from '../protocol';
import { element, svgElement } from '../dom';
import { formatNumber } from './format';

const [WIDTH, HEIGHT] = [400, 100];

/** Nothing, for a value of another shape. */
export function plot(series: { tier: Tier; value: unknown }[]): Node[] {
  const lines = series.flatMap(({ tier, value }) => components(value).map((numbers) => ({ tier, numbers })));
  const finite = lines.flatMap((line) => line.numbers).filter(Number.isFinite);
  if (finite.length === 0) return [];
  const low = finite.reduce((a, b) => Math.min(a, b));
  const high = finite.reduce((a, b) => Math.max(a, b));
  const y = (value: number): number => HEIGHT * (high === low ? 0.5 : (high - value) / (high - low));
  const paths = lines.map(({ tier, numbers }) => svgElement('path', { class: tier, d: trace(numbers, y) }));
  const frame = { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': 'Plot' };
  const scale = element('figcaption', {}, ...[high, low].map((it) => element('span', {}, formatNumber(it))));
  return [element('figure', {}, svgElement('svg', frame, ...paths), scale)];
}

function components(value: unknown): number[][] {
  if (!Array.isArray(value) || value.length < 2) return [];
  // NaN and the infinities come as strings.
  const isNumber = (it: unknown): boolean => typeof it === 'number' || /^(NaN|-?Infinity)$/.test(String(it));
  if (value.every(isNumber)) return [value.map(Number)];
  if (!value.every((it) => Array.isArray(it) && it.length <= 4 && it.every(isNumber))) return [];
  return (value[0] as unknown[]).map((_, component) => value.map((vector) => Number(vector[component])));
}

/** The line breaks where a number is not finite. */
function trace(numbers: number[], y: (value: number) => number): string {
  const steps = numbers.map((value, index) => {
    if (!Number.isFinite(value)) return '';
    const point = `${((index / (numbers.length - 1)) * WIDTH).toFixed(1)} ${y(value).toFixed(1)}`;
    return Number.isFinite(numbers[index - 1]) ? `L${point}` : `M${point}h0`;
  });
  return steps.join('');
}
