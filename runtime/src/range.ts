// Whether a call would make a GPU read an `f64` that it cannot hold. Each function gives the reason, if so.

import { Values } from './call.js';
import type { Call } from './call.js';
import { firstOutlier, hasDoubles } from './doubles.js';
import type { GpuPlan, Layout, Resource } from './plan.js';

/** Asked before anything runs. */
export async function outOfRange(call: Call, { resources, steps }: GpuPlan<unknown>): Promise<string | undefined> {
  const passesDoubles = (it: Resource): boolean =>
    it.kind === 'values' && it.fields.some((field) => hasDoubles(field.layout));
  const values = new Values(call);
  for (const resource of resources.filter((it) => it.kind !== 'values' && mayHoldDoubles(call, it))) {
    const reason = await resourceOutOfRange(call, values, resource);
    if (reason) return reason;
  }
  // The host's statements may compute such a number, or keep one to themselves.
  for (const step of resources.some(passesDoubles) ? steps : []) {
    if (step.op === 'host') values.callHost(step);
    else if (step.op !== 'dispatch') break;
    else {
      const reason = step.resources.map((at) => valuesOutOfRange(values, resources[at])).find(Boolean);
      if (reason) return reason;
    }
  }
  return undefined;
}

/** Whether it is an argument with doubles that the call may read. */
function mayHoldDoubles({ program }: Call, resource: Resource): boolean {
  if (!('parameter' in resource)) return false;
  const parameter = program.plan.parameters[resource.parameter];
  const layout = 'layout' in parameter ? parameter.layout : 'valueLayout' in parameter && parameter.valueLayout;
  return parameter.read && !!layout && hasDoubles(layout);
}

/** Asked again when a resource is made, since a step or a fused call before it may have computed its contents. */
export async function resourceOutOfRange(call: Call, values: Values, resource: Resource): Promise<string | undefined> {
  if (!('parameter' in resource)) return valuesOutOfRange(values, resource);
  if (!mayHoldDoubles(call, resource)) return undefined;
  const [parameter, argument] = [call.program.plan.parameters[resource.parameter], call.args[resource.parameter]];
  if (argument.kind === 'buffer') {
    const data = await argument.store.unlessInRange();
    return data === undefined ? undefined : explain(parameter.name, argument.layout, data);
  }
  if (argument.kind === 'collection' && parameter.kind === 'collection' && parameter.valueLayout) {
    const list: Layout = { kind: 'array', element: parameter.valueLayout, stride: 0 };
    return explain(parameter.name, list, [...argument.entries.values()]);
  }
  const isUniform = argument.kind === 'value' && parameter.kind === 'binding';
  return isUniform ? explain(parameter.name, parameter.layout, argument.value) : undefined;
}

function valuesOutOfRange(values: Values, resource: Resource | undefined): string | undefined {
  if (resource?.kind !== 'values') return undefined;
  return resource.fields.map(({ value, layout }) => explain(value, layout, values.get(value))).find(Boolean);
}

function explain(name: string, layout: Layout, data: unknown): string | undefined {
  const outlier = firstOutlier(layout, data);
  if (outlier === undefined) return undefined;
  return `\`${name}\` holds ${outlier}, and an \`f64\` on a GPU has only the range of an \`f32\``;
}
