// `typeshade/fuse`: records calls, and runs them as one plan.

import type { Order } from './arguments.js';
import type { Call } from './call.js';
import { fusing } from './device.js';
import type { FuseGroup, FuseOptions, FuseReport, FuseScope } from './device.js';
import { runPlan } from './driver.js';
import { defaultOwner } from './owner.js';
import type { Owner } from './owner.js';
import type { Chunk } from './pacing.js';
import { recording, refuseWhileRecording } from './recording.js';
import { Resident } from './resident.js';
import { TIER_NAMES, firstFailure } from './tier.js';
import type { Outcome, Tier } from './tier.js';
import { isObject } from './values.js';
import { memberOf, obstacle, runTogether } from './webgpu/link.js';
import type { Member } from './webgpu/link.js';
import { WebGpuTier } from './webgpu/tier.js';

export type { FuseGroup, FuseOptions, FuseReport, FuseScope } from './device.js';

fusing.run = fuseOn;

/** As `device.fuse`, on the default owner. */
export function fuse(body: (scope: FuseScope) => void, options?: FuseOptions): Promise<FuseReport> {
  return fuseOn(defaultOwner, body, options);
}

interface Group {
  tier: Tier;
  calls: Call[];
  /** Its calls as members, or why no call can join it. */
  members: Member[] | string;
  why?: string;
}

interface Ran {
  report: FuseReport;
  /** One for each call. */
  outcomes: Outcome[];
  failure: Promise<unknown>;
}

async function fuseOn(
  owner: Owner,
  body: (scope: FuseScope) => void,
  { chunk }: FuseOptions = {},
): Promise<FuseReport> {
  refuseWhileRecording('fuse()');
  owner.checkOpen();
  const notSynchronous = 'fuse() takes a synchronous function';
  if (typeof body !== 'function' || body.constructor.name === 'AsyncFunction') throw new TypeError(notSynchronous);

  if (chunk && !(chunk.units > 0)) throw new TypeError(`fuse: \`chunk.units\` must be more than 0, not ${chunk.units}`);

  const orders: Order[] = [];
  const scratches: Resident[] = [];
  const promised = new Set<unknown>();
  let start!: (ran: Promise<Ran>) => void;
  const ran = new Promise<Ran>((resolve) => (start = resolve));
  const scratch = (length: number, element = 'f32'): Resident<never> => {
    const array = new Resident<never>(owner, length, element);
    scratches.push(array);
    return array;
  };
  recording.current = {
    owner,
    record(order, deliver) {
      const at = orders.push(order) - 1;
      const result = ran.then(({ outcomes }) => deliver(outcomes[at]));
      promised.add(result);
      return result;
    },
  };
  try {
    const returned: unknown = body({ scratch });
    if (isObject(returned) && typeof returned.then === 'function' && !promised.has(returned))
      throw new TypeError(notSynchronous);
    const calls = orders.map((order) => order.call);
    start(owner.perform(orders, () => (chunk ? runTimed(owner, calls, chunk) : runAll(owner, calls))));
  } catch (error) {
    start(Promise.reject(error));
  }
  recording.current = undefined;
  scratches.forEach((array) => array.destroy());
  return (await ran).report;
}

async function runTimed(owner: Owner, calls: Call[], chunk: Chunk): Promise<Ran> {
  await owner.idle();
  const started = performance.now();
  const ran = await runAll(owner, calls);
  await owner.idle();
  const elapsedMs = performance.now() - started;
  owner.pacing.note(chunk, elapsedMs);
  ran.report.chunk = { key: chunk.key, units: chunk.units, elapsedMs };
  return ran;
}

async function runAll(owner: Owner, calls: Call[]): Promise<Ran> {
  const groups: Group[] = [];
  for (const call of calls) place(owner, groups, call, await owner.choose(call));

  const runGroups = async (): Promise<{ byGroup: Outcome[][]; failure: Promise<unknown> }> => {
    const byGroup: Outcome[][] = [];
    for (const group of groups) byGroup.push(await runGroup(group));
    return { byGroup, failure: firstFailure(byGroup.flat().map((outcome) => outcome.failure)) };
  };
  const gpu = groups.map((group) => group.tier).find((tier) => tier instanceof WebGpuTier);
  const { byGroup, submissions, failure } = gpu
    ? await gpu.backend.session(runGroups)
    : { ...(await runGroups()), submissions: 0 };

  const outcomes = byGroup.flat();
  const tiers = groups.length > 0 ? groups.map((group) => group.tier) : owner.openTiers;
  const report = {
    tier: TIER_NAMES.find((name) => tiers.some((tier) => tier.name === name)) ?? 'cpu',
    dispatches: outcomes.reduce((sum, outcome) => sum + outcome.dispatches, 0),
    submissions: outcomes.reduce((sum, outcome) => sum + outcome.submissions, submissions),
    groups: groups.map((group, at) => describeGroup(group, byGroup[at])),
  };
  return { report, outcomes, failure };
}

/** Adds a call to the last group, or starts one. `reasons` are those of the tiers that it passed over. */
function place(owner: Owner, groups: Group[], call: Call, { tier, reasons }: { tier: Tier; reasons: string[] }): void {
  const before = groups.at(-1);
  if (!(tier instanceof WebGpuTier)) {
    const passed = reasons.length > 0 ? ` (${reasons.join('; ')})` : '';
    const why = `\`${call.program.plan.name}\` runs on ${tier.name}${passed}, and only WebGPU merges calls`;
    const hasFallen = !call.program.plan.gpu || owner.openTiers.some((it) => it !== tier && it.name !== 'cpu');
    groups.push({ tier, calls: [call], members: why, why: before || hasFallen ? why : undefined });
    return;
  }
  const member = memberOf(tier.backend, call, tier.planOf(call)!);
  if (typeof member === 'string') {
    groups.push({ tier, calls: [call], members: member, why: before && member });
    return;
  }
  const why =
    before &&
    (typeof before.members === 'string' ? before.members : obstacle(tier.backend.device, before.members, member));
  if (before && !why) {
    before.calls.push(call);
    (before.members as Member[]).push(member);
  } else {
    groups.push({ tier, calls: [call], members: [member], why });
  }
}

async function runGroup({ tier, calls, members }: Group): Promise<Outcome[]> {
  if (!(tier instanceof WebGpuTier)) return [await tier.run(calls[0])];
  if (calls.length > 1) return runTogether(tier.backend, members as Member[]);
  return [await runPlan(tier.backend, calls[0], tier.planOf(calls[0])!)];
}

function describeGroup({ tier, calls, why }: Group, outcomes: Outcome[]): FuseGroup {
  const group: FuseGroup = { calls: calls.map((call) => call.program.plan.name), fused: calls.length > 1 };
  if (why) group.why = why;
  if (!(tier instanceof WebGpuTier)) return group;
  group.workgroupShapes = outcomes.flatMap((outcome) => outcome.workgroupShapes ?? []);
  const hasDeviceRange = tier
    .planOf(calls[0])
    ?.steps.some((step) => step.op === 'dispatch' && step.workgroups.kind === 'indirect');
  if (hasDeviceRange || !Array.isArray(calls[0].workgroups ?? [])) group.indirect = true;
  return group;
}
