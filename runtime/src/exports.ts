// The functions that a generated module exports.

import { Order, checkCount, checking } from './arguments.js';
import type { Program } from './call.js';
import { defaultOwner } from './owner.js';
import { PLAN_VERSION } from './plan.js';
import type { Layout } from './plan.js';
import { recording } from './recording.js';
import type { Outcome } from './tier.js';
import { Misfit, fromHost, isObject, toHost, under } from './values.js';
import type { Value } from './values.js';

type HostFunction = (...given: unknown[]) => unknown;

export interface PlainFunction {
  name: string;
  parameters: { name: string; layout: Layout }[];
  defaults?: Program['defaults'];
  result?: Layout;
  cpu: (values: Value[]) => Value;
}

function required(count: number, defaults: Program['defaults']): number {
  while (defaults?.[count - 1]) count--;
  return count;
}

export function plain({ name, parameters, defaults, result, cpu }: PlainFunction): HostFunction {
  const least = required(parameters.length, defaults);
  return (...given) => {
    const values = checking(name, () => {
      checkCount(given.length, least, parameters.length);
      return parameters.map((it, at) =>
        given[at] === undefined && defaults?.[at]
          ? defaults[at]()
          : under(it.name, () => fromHost(it.layout, given[at])),
      );
    });
    const value = cpu(values);
    return result && toHost(result, value);
  };
}

/** A kernel function that reaches bindings takes them after its own arguments. */
export function kernel(program: Program): HostFunction {
  const { plan, arity, defaults } = program;
  const hasBindings = plan.parameters.length > arity;
  return queued(program, (order, given) => {
    checkCount(given.length, hasBindings ? arity + 1 : required(arity, defaults), arity + Number(hasBindings));
    order.takeArguments(given);
    if (hasBindings) order.takeBindings(given[arity]);
    order.checkSizes();
  });
}

export function compute(program: Program): HostFunction {
  return queued(program, (order, given) => {
    checkCount(given.length, 2, 3);
    order.takeBindings(given[0]);
    order.takeWorkgroups(given[1]);
    order.takeOptions(given[2]);
  });
}

export function fragment(program: Program): HostFunction {
  return queued(program, (order, given) => {
    checkCount(given.length, program.plan.parameters.length > 0 ? 2 : 1, 3);
    order.takeCanvas(given[0]);
    order.takeBindings(given[1] ?? {});
    order.takeOptions(given[2]);
    if (recording.current) throw new Misfit('draws, which is not allowed in the body of fuse()');
  });
}

function queued(program: Program, take: (order: Order, given: unknown[]) => void): HostFunction {
  const { name, version } = program.plan;
  return (...given) => {
    if (version !== PLAN_VERSION)
      throw new Error(`${name} was built by another version of typeshade than this runtime`);
    const order = new Order(program);
    const recorder = recording.current;
    checking(name, () => {
      take(order, given);
      order.checkAliases();
      if (recorder && (order.owner ?? recorder.owner) !== recorder.owner)
        throw new Misfit('has arguments of another device than that of fuse()');
      if (recorder && order.outputs.length > 0) {
        under(order.outputs[0].name, () => {
          throw new Misfit('is written, so in the body of fuse() it must be resident');
        });
      }
    });
    if (recorder) order.copyInputs();
    const deliver = ({ result }: Outcome): unknown => program.result && toHost(program.result, result as Value);
    const done = recorder?.record(order, deliver) ?? (order.owner ?? defaultOwner).submit(order).then(deliver);
    // The error comes from read(), or from fuse().
    if (order.onlyQueues || recorder) done.catch(() => {});
    return order.onlyQueues ? undefined : done;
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
