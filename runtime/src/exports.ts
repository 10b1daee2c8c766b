// The kernel functions and the entries that a generated module exports.

import { Order } from './arguments.js';
import type { Program } from './call.js';
import { throwUnreported, watch } from './failures.js';
import { ownerInUse } from './owner.js';
import { checkCount, required } from './plain.js';
import type { HostFunction } from './plain.js';
import { recording } from './recording.js';
import { resultOf } from './results.js';
import { checkFormat, register } from './shaders.js';
import { Misfit, checking, under } from './values.js';

/** A kernel function that reaches bindings takes them after its own arguments. */
export function kernel(program: Program): HostFunction {
  const { arity, defaults } = program;
  return queued(program, (order, given) => {
    const { hasBindings } = order;
    checkCount(given.length, hasBindings ? arity + 1 : required(arity, defaults), arity + Number(hasBindings));
    order.takeArguments(given);
    if (hasBindings) order.takeBindings(given[arity]);
  });
}

export function compute(program: Program): HostFunction {
  return entry(program, (order, given) => {
    checkCount(given.length, 2, 3);
    order.takeBindings(given[0]);
    order.takeWorkgroups(given[1]);
    order.takeOptions(given[2]);
  });
}

export function fragment(program: Program): HostFunction {
  return entry(program, (order, given) => {
    checkCount(given.length, order.hasBindings ? 2 : 1, 3);
    order.takeCanvas(given[0]);
    order.takeBindings(given[1] ?? {});
    order.takeOptions(given[2]);
    if (recording.current) throw new Misfit('draws, which is not allowed in the body of fuse()');
  });
}

/** An entry that is no function, but a part of a drawing. */
export function stage(program: Program): object {
  return register(Object.freeze({ name: program.plan.name, stage: program.plan.kind }), program);
}

function entry(program: Program, take: Parameters<typeof queued>[1]): HostFunction {
  return register(queued(program, take), program);
}

export function queued(program: Program, take: (order: Order, given: unknown[]) => void): HostFunction {
  const { name } = program.plan;
  return (...given) => {
    checkFormat(program);
    throwUnreported();
    const order = new Order(program);
    const recorder = recording.current;
    const result = checking(name, () => {
      take(order, given);
      order.owner ??= recorder?.owner ?? ownerInUse();
      order.owner.checkOpen();
      if (recorder) checkRecordable(order, recorder.owner);
      const planned = resultOf(order, given);
      order.checkTogether();
      return planned;
    });
    const owner = order.commit();
    if (recorder) order.copyInputs();
    const done = recorder?.record(order, result.later) ?? owner.submit(order).then(result.later);
    order.awaitIn(done);
    // The error comes from read(), from the next call, or from fuse().
    if (result.now || recorder) done.catch(() => {});
    if (result.now && order.takesBuffers && !recorder) watch(owner, done);
    return result.now ? result.now.value : done;
  };
}

function checkRecordable({ owner, outputs, program }: Order, expected: unknown): void {
  if (owner !== expected) throw new Misfit('has arguments of another device than that of fuse()');
  if (program.plan.output && program.plan.output.kind !== 'parameter')
    throw new Misfit('makes the array that it returns, which is not allowed in the body of fuse()');
  if (outputs.length === 0) return;
  under(outputs[0].name, () => {
    throw new Misfit('is written, so in the body of fuse() it must be resident');
  });
}
