// The exports that need no device: plain functions and constants.

import type { Program } from './call.js';
import type { Layout } from './plan.js';
import { Misfit, checking, fromHost, isObject, toHost, under } from './values.js';
import type { Value } from './values.js';

export type HostFunction = (...given: unknown[]) => unknown;

export interface PlainFunction {
  name: string;
  parameters: { name: string; layout: Layout }[];
  defaults?: Program['defaults'];
  result?: Layout;
  cpu: (values: Value[]) => Value;
}

/** How many of `count` parameters a call must give. */
export function required(count: number, defaults: Program['defaults']): number {
  while (defaults?.[count - 1]) count--;
  return count;
}

export function checkCount(given: number, least: number, most: number): void {
  if (given >= least && given <= most) return;
  const range = least === most ? least : `${least} to ${most}`;
  throw new Misfit(`takes ${range} argument${range === 1 ? '' : 's'}, not ${given}`);
}

/** Checked copies of the arguments. */
export function takeValues(
  name: string,
  { parameters, defaults }: Omit<PlainFunction, 'name'>,
  given: unknown[],
): Value[] {
  return checking(name, () => {
    checkCount(given.length, required(parameters.length, defaults), parameters.length);
    return parameters.map((it, at) =>
      given[at] === undefined && defaults?.[at] ? defaults[at]() : under(it.name, () => fromHost(it.layout, given[at])),
    );
  });
}

export function plain(described: PlainFunction): HostFunction {
  const { name, result, cpu } = described;
  return (...given) => {
    const value = cpu(takeValues(name, described, given));
    return result && toHost(result, value);
  };
}

export function constant(layout: Layout, value: Value): unknown {
  return frozen(toHost(layout, value));
}

function frozen(value: unknown): unknown {
  if (isObject(value)) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

/** Stands for an export that has no host form. */
export function refused(name: string, reason: string): HostFunction {
  return () => {
    throw new TypeError(`${name}: a host cannot use it, because ${reason}`);
  };
}
