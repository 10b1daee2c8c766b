// Shows a run: the verdict, the times, and each value on each tier.

import { TIER_TITLES } from '../protocol';
import type { Comparison, Outcome } from '../protocol';
import { element } from '../dom';
import { formatValue } from './format';
import { plot } from './plot';

const MOST_ITEMS = 256;

export function renderComparison(comparison: Comparison): Node[] {
  const outcomes = comparison.cpu ? [comparison.cpu, comparison] : [comparison];
  const sections = Object.keys(comparison.written).map((name) => written(name, outcomes));
  if (comparison.result !== null) sections.unshift(values('Result', outcomes, (it) => it.result));
  const printed = outcomes[0].console?.map(({ args }) => args.map(printable).join(' ')) ?? [];
  if (printed.length > 0)
    sections.push(element('section', {}, element('h2', {}, 'Console'), element('pre', {}, printed.join('\n'))));
  return [
    verdict(comparison),
    ...faults(comparison),
    table(outcomes.map((it) => [it, describeTimes(it)])),
    ...sections,
  ];
}

function verdict({ cpu, difference, withinRounding, passedOver = [] }: Comparison): Node {
  if (difference && withinRounding) {
    const detail = element('small', {}, `The first difference is at ${difference}.`);
    return element('p', { className: 'verdict good' }, 'The CPU and WebGPU agree within rounding.', detail);
  }
  if (difference) return element('p', { className: 'verdict bad' }, `First difference: ${difference}`);
  if (cpu) return element('p', { className: 'verdict good' }, 'The CPU and WebGPU agree.');
  const reasons = passedOver.map((it) => it.reason).join('; ');
  return element('p', { className: 'verdict partial' }, `It ran on the CPU only (${reasons}).`);
}

function faults({ faults: found = [] }: Comparison): Node[] {
  if (found.length === 0) return [];
  const items = found.map(({ file, line, message }) =>
    element('li', {}, message, element('small', {}, `${file.split(/[\\/]/).at(-1)}:${line}`)),
  );
  const list = element('ul', { className: 'bad' }, ...items);
  return [element('section', { ariaLabel: 'Faults' }, element('h2', {}, 'Faults'), list)];
}

function describeTimes({ tier, times, dispatches, adapter }: Outcome): string {
  const total = `${times.totalMs.toFixed(2)} ms`;
  if (tier === 'cpu') return total;
  const counted = `${dispatches} ${dispatches === 1 ? 'dispatch' : 'dispatches'}`;
  const alone = times.gpuMs === null ? counted : `${times.gpuMs.toFixed(2)} ms in ${counted}`;
  return `${total} in all, ${alone}${adapter ? `, on ${adapter}` : ''}`;
}

/** Of an array that is pushed to, only the pushed elements are results. The rest is the room that the caller gave. */
function written(name: string, outcomes: Outcome[]): HTMLElement {
  const count = outcomes[0].pushed?.[name];
  if (count === undefined) return values(name, outcomes, (it) => it.written[name]);
  const room = (outcomes[0].written[name] as unknown[]).length;
  const section = values(name, outcomes, (it) => (it.written[name] as unknown[]).slice(0, it.pushed?.[name]));
  section.querySelector('h2')?.append(element('small', {}, `${count} pushed, with room for ${room}`));
  return section;
}

function values(title: string, outcomes: Outcome[], valueOf: (outcome: Outcome) => unknown): HTMLElement {
  const rows = table(outcomes.map((it) => [it, element('code', {}, formatValue(valueOf(it), MOST_ITEMS))]));
  const series = outcomes.map((it) => ({ tier: it.tier, value: valueOf(it) }));
  return element('section', { ariaLabel: title }, element('h2', {}, title), ...plot(series), rows);
}

function table(rows: [Outcome, Node | string][]): Node {
  const cells = rows.flatMap(([{ tier }, content]) => [
    element('dt', { className: tier }, TIER_TITLES[tier]),
    element('dd', {}, content),
  ]);
  return element('dl', {}, ...cells);
}

function printable(value: unknown): string {
  return typeof value === 'string' ? value : formatValue(value, MOST_ITEMS);
}
