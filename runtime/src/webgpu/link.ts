// Splices the loops of several calls into one shader, and runs them as one dispatch.

import { Values } from '../call.js';
import type { Call } from '../call.js';
import { PlanRun, tunedFor } from '../driver.js';
import type { Binding, Dispatch, GpuPlan, Linkable, Pass } from '../plan.js';
import type { Store } from '../store.js';
import type { Outcome } from '../tier.js';
import type { Handle, WebGpuBackend } from './backend.js';
import { bindingNeeds, firstExcess } from './limits.js';

const LINKED_NAME = /\$\p{XID_Continue}+/gu;

/** A call whose loop may share a dispatch. */
export interface Member {
  call: Call;
  plan: GpuPlan;
  link: Linkable;
  name: string;
  pass: Pass;
  start: number;
  count: number;
  arrays: (Linkable['arrays'][number] & { name: string; store: Store })[];
}

/** The call as a member, or why it shares no dispatch. */
export function memberOf(backend: WebGpuBackend, call: Call, plan: GpuPlan): Member | string {
  const { name, kind, parameters } = call.program.plan;
  if (kind !== 'kernel') return `\`${name}\` is an entry, which is always a group of its own`;
  const link = plan.fusion;
  if (link?.kind !== 'linkable') return `${link?.why ?? `\`${name}\` has no linkable loop`}, so it shares no dispatch`;
  if (call.args.some((it) => it.kind === 'source'))
    return `\`${name}\` takes a value that only the device knows, so it shares no dispatch`;
  const values = new Values(call);
  for (const step of plan.steps.slice(0, link.step)) if (step.op === 'host') values.callHost(step);
  const count = values.number(link.count);
  if (count === 0) return `\`${name}\` runs no iteration, so it shares no dispatch`;
  const tuned = tunedFor(backend, plan, plan.steps[link.step], values);
  if (tuned?.cooperates && !link.reduces)
    return `\`${name}\` shares its work within workgroups at this size, so it shares no dispatch`;
  const arrays = link.arrays.map((it) => ({
    ...it,
    name: parameters[it.parameter].name,
    store: storeOf(call, it.parameter)!,
  }));
  const pass = plan.passes[(plan.steps[link.step] as Dispatch).pass];
  return { call, plan, link, name, pass, start: values.number(link.start), count, arrays };
}

function storeOf({ args }: Call, parameter: number): Store | undefined {
  const argument = args[parameter];
  return argument.kind === 'buffer' ? argument.store : undefined;
}

/** Why `next` cannot join `group`, if it cannot. */
export function obstacle(device: GPUDevice, group: Member[], next: Member): string | undefined {
  for (const earlier of group) {
    const reason = conflict(earlier, next);
    if (reason) return reason;
  }
  const { slots } = linkNames([...group, next]);
  const retyped = slots.find(
    (slot) => slot.store && slots.some((other) => other !== slot && other.store === slot.store),
  );
  if (retyped) return `\`${next.name}\` takes an array of the group with another element type`;
  const excess = firstExcess(device, bindingNeeds(slots.map((slot) => slot.binding)));
  return excess && `with \`${next.name}\` the group is too large: ${excess}`;
}

function conflict(earlier: Member, next: Member): string | undefined {
  const [first, second] = [`\`${earlier.name}\``, `\`${next.name}\``];
  if (earlier.link.reduces) return `${first} reduces, and a reduction may only end a group`;
  const range = ({ start, count, link }: Member): string => `${count} times from ${start} by ${link.increment}`;
  if (range(earlier) !== range(next))
    return `the ranges differ: ${first} runs ${range(earlier)}, and ${second} ${range(next)}`;
  for (const mine of next.arrays) {
    const theirs = earlier.arrays.find((array) => array.store === mine.store && (array.reads || array.writes));
    if (!theirs) continue;
    if (mine.writes) return `${second} writes \`${mine.name}\`, which ${first} ${theirs.writes ? 'writes' : 'reads'}`;
    if (theirs.writes && mine.reads && !(mine.atCounter && theirs.atCounter)) {
      return `${second} reads \`${mine.name}\`, which ${first} writes, and one of them uses another index than the counter`;
    }
  }
  const [size, nextSize] = [earlier, next].map((member) => member.pass.workgroupSize[0]);
  // A reduction has no choice of its size, so it takes along loops that made none.
  if (size === nextSize || (next.link.reduces && size === 64)) return undefined;
  return `the workgroup sizes differ: ${first} has ${size}, and ${second} ${nextSize}`;
}

/** One binding of the spliced shader, filled by a resource of its first member. */
interface Slot {
  binding: Binding;
  type: string;
  member: number;
  resource: number;
  store?: Store;
}

/** Gives each member's names a prefix of its own, but one name to equal structs and to one array. */
function linkNames(members: Member[]): { slots: Slot[]; types: string[]; renamers: ((code: string) => string)[] } {
  const slots: Slot[] = [];
  const structs = new Map<string, { name: string; code: string }>();
  const renamers = members.map(({ call, plan, link }, member) => {
    const shared = new Map<string, string>();
    const nameOf = (name: string): string => shared.get(name) ?? `c${member}_${name.slice(1)}`;
    const rename = (code: string): string => code.replace(LINKED_NAME, nameOf);
    const unify = ({ name, code }: Linkable['types'][number]): void => {
      if (shared.has(name)) return;
      shared.set(name, '$');
      const mentioned = new Set(code.match(LINKED_NAME));
      link.types.filter((inner) => mentioned.has(inner.name)).forEach(unify);
      const shape = rename(code);
      shared.set(name, structs.get(shape)?.name ?? `c${member}_${name.slice(1)}`);
      structs.set(shape, { name: nameOf(name), code: rename(code) });
    };
    link.types.forEach(unify);
    for (const { name, type: written, resource, ...kind } of link.bindings) {
      const source = plan.resources[resource];
      const store = source.kind === 'argument' ? storeOf(call, source.parameter) : undefined;
      const type = rename(written);
      const same = store && slots.find((slot) => slot.store === store && slot.type === type);
      if (same) shared.set(name, same.binding.name);
      else
        slots.push({
          binding: { ...kind, name: nameOf(name), group: 0, binding: slots.length },
          type,
          member,
          resource,
          store,
        });
    }
    return rename;
  });
  return { slots, types: [...structs.values()].map((it) => it.code), renamers };
}

function declaration({ binding, type }: Slot): string {
  const space =
    binding.kind === 'storage' ? `<storage, ${binding.access}>` : binding.kind === 'uniform' ? '<uniform>' : '';
  return `@group(0) @binding(${binding.binding}) var${space} ${binding.name}: ${type};`;
}

/** By their text, so that a group that comes again keeps its pipeline. */
const splicedPasses = new Map<string, Pass>();

function splice(members: Member[]): { pass: Pass; slots: Slot[] } {
  const { slots, types, renamers } = linkNames(members);
  const last = members.length - 1;
  const wgsl = [
    ...new Set(members.flatMap((member) => member.link.directives)),
    ...types,
    ...slots.map(declaration),
    ...members.flatMap(({ link }, at) => [
      renamers[at](`fn $earlier(k: u32) {${at === 0 ? '' : ` c${at - 1}_iteration(k); `}}`),
      renamers[at](link.code),
    ]),
    renamers[last](members[last].link.entry),
  ].join('\n');
  const pass = splicedPasses.get(wgsl) ?? {
    ...members[last].pass,
    entry: `c${last}_main`,
    wgsl,
    bindings: slots.map((it) => it.binding),
  };
  splicedPasses.set(wgsl, pass);
  return { pass, slots };
}

/** Gives an outcome for each member. The dispatch counts in that of the last. */
export async function runTogether(backend: WebGpuBackend, members: Member[]): Promise<Outcome[]> {
  const { pass, slots } = splice(members);
  const runs = members.map(({ call, plan }) => new PlanRun(backend, call, plan));
  const last = members.length - 1;
  try {
    for (const [at, { plan, link }] of members.entries()) {
      for (const step of plan.steps.slice(0, link.step)) await runs[at].step(step);
    }
    await runs[last].dispatch(members[last].plan.steps[members[last].link.step] as Dispatch, pass, async () => {
      const resources: (GPUBuffer | Handle)[] = [];
      for (const { member, resource } of slots) resources.push(await runs[member].resource(resource));
      return resources;
    });
    const outcomes: Outcome[] = [];
    for (const [at, { plan, link }] of members.entries())
      outcomes.push(await runs[at].finish(plan.steps.slice(link.step + 1)));
    return outcomes;
  } finally {
    runs.forEach((run) => run.release());
  }
}
