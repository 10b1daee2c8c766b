// Pushes that do not fit.

import type { Call } from './call.js';
import { elements } from './values.js';

/** Whether the caller has no way to learn how much was pushed to this argument. */
export function mustFit({ program, args }: Call, position: number): boolean {
  const [parameter, argument] = [program.plan.parameters[position], args[position]];
  return parameter.kind === 'array' && parameter.mustFit && argument.kind === 'buffer' && !argument.count;
}

/** The error of a call that lost some of the `pushed` elements, if it did. */
export function overflow({ program: { plan }, args }: Call, position: number, pushed: number): Error | undefined {
  const argument = args[position];
  if (argument.kind !== 'buffer' || pushed <= argument.length) return undefined;
  const room = elements(argument.length);
  const { name } = plan.parameters[position];
  return new RangeError(`${plan.name}: \`${name}\` has room for ${room}, but the call pushed ${pushed}`);
}
