// `typeshade/fuse`: records calls, and runs them as one plan.

import type { Order } from './arguments.js';
import type { Call } from './call.js';
import { runPlan } from './driver.js';
import { ownerInUse } from './owner.js';
import type { Owner } from './owner.js';
import type { Chunk } from './pacing.js';
import { recording, refuseWhileRecording } from './recording.js';
import { Resident } from './resident.js';
import type { Elements } from './resident.js';
import { TIER_NAMES, firstFailure } from './tier.js';
import type { Outcome, Tier, TierName } from './tier.js';
import { isObject } from './values.js';
import { memberOf, obstacle, runTogether } from './webgpu/link.js';
import type { Member } from './webgpu/link.js';
import { WebGpuTier } from './webgpu/tier.js';

export interface FuseScope {
  /** A zeroed array that lasts until the plan has run. */
  scratch<E extends keyof Elements = 'f32'>(length: number, element?: E): Resident<Elements[E]>;
}

export interface FuseGroup {
  calls: string[];
  /** Whether several calls share one dispatch. */
  fused: boolean;
  tier: TierName;
  /** With folds, scans and stores. Draws on WebGL2, and 0 on the CPU. */
  dispatches: number;
  /** Why it did not join the group before it, or did not run on WebGPU. */
  why?: string;
  /** The workgroup size of each dispatch, on WebGPU. */
  workgroupShapes?: [number, number, number][];
  /** In nanoseconds, on a device that was opened with the feature `timestamp-query`. */
  gpuTime?: number;
  indirect?: true;
}

export interface FuseReport {
  /** The best tier that any call ran on. */
  tier: TierName;
  /** Draws on WebGL2, and 0 on the CPU. */
  dispatches: number;
  submissions: number;
  groups: FuseGroup[];
  chunk?: Chunk & { elapsedMs: number };
}

export interface FuseOptions {
  /** Waits for the work, and keeps its time for `chunkSize`. */
  chunk?: Chunk;
}

/** As `device.fuse`, on the device in use or the default owner. */
export function fuse(body: (scope: FuseScope) => void, options?: FuseOptions): Promise<FuseReport> {
  return fuseOn(ownerInUse(), body, options);
}

interface Group {
  tier: Tier;
  calls: Call[];
  /** Its calls as members, or why no call can join it. */
  members: Member[] | string;
  why?: string;
}

interface RanGroup {
  group: Group;
  /** One for each call. */
  outcomes: Outcome[];
  gpuTime?: Promise<number>;
}

/** The groups up to a call that needs a value of theirs on the host. Most plans are one. */
interface Batch {
  ran: RanGroup[];
  submissions: number;
  failure: Promise<unknown>;
}

interface Ran {
  report: FuseReport;
  /** One for each call. */
  outcomes: Outcome[];
  failure: Promise<unknown>;
}

/** @internal */
export async function fuseOn(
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
    start(owner.perform(orders, () => (chunk ? runTimed(owner, orders, chunk) : runAll(owner, orders))));
  } catch (error) {
    start(Promise.reject(error));
  }
  recording.current = undefined;
  scratches.forEach((array) => array.destroy());
  return (await ran).report;
}

async function runTimed(owner: Owner, orders: Order[], chunk: Chunk): Promise<Ran> {
  await owner.idle();
  const started = performance.now();
  const ran = await runAll(owner, orders);
  await owner.idle();
  const elapsedMs = performance.now() - started;
  owner.pacing.note(chunk, elapsedMs);
  ran.report.chunk = { key: chunk.key, units: chunk.units, elapsedMs };
  return ran;
}

async function runAll(owner: Owner, orders: Order[]): Promise<Ran> {
  const batches: Batch[] = [];
  const groups: Group[] = [];
  for (const order of orders) {
    if (order.waitsForValues && groups.length > 0) batches.push(await runBatch(groups.splice(0)));
    await order.start();
    place(owner, groups, order.call, await owner.choose(order.call));
  }
  batches.push(await runBatch(groups));

  const ran = batches.flatMap((batch) => batch.ran);
  const outcomes = ran.flatMap((it) => it.outcomes);
  const tiers = ran.length > 0 ? ran.map((it) => it.group.tier) : owner.openTiers;
  const report = {
    tier: TIER_NAMES.find((name) => tiers.some((tier) => tier.name === name)) ?? 'cpu',
    dispatches: sum(outcomes.map((it) => it.dispatches)),
    submissions: sum([...outcomes, ...batches].map((it) => it.submissions)),
    groups: await Promise.all(ran.map(describeGroup)),
  };
  return { report, outcomes, failure: firstFailure(batches.map((batch) => batch.failure)) };
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

/** Runs groups in one submission. */
async function runBatch(groups: Group[]): Promise<Batch> {
  const run = async (): Promise<Batch> => {
    const ran: RanGroup[] = [];
    for (const group of groups) ran.push(await runGroup(group));
    return { ran, submissions: 0, failure: firstFailure(ran.flatMap((it) => it.outcomes).map((it) => it.failure)) };
  };
  const gpu = groups.map((group) => group.tier).find((tier) => tier instanceof WebGpuTier);
  return gpu ? gpu.backend.session(run) : run();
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

async function runGroup(group: Group): Promise<RanGroup> {
  const { tier, calls, members } = group;
  if (!(tier instanceof WebGpuTier)) return { group, outcomes: [await tier.run(calls[0])] };
  const { backend } = tier;
  const [outcomes, gpuTime] = await backend.timed(async () =>
    calls.length > 1
      ? runTogether(backend, members as Member[])
      : [await runPlan(backend, calls[0], tier.planOf(calls[0])!)],
  );
  return { group, outcomes, gpuTime };
}

async function describeGroup({ group: { tier, calls, why }, outcomes, gpuTime }: RanGroup): Promise<FuseGroup> {
  const group: FuseGroup = {
    calls: calls.map((call) => call.program.plan.name),
    fused: calls.length > 1,
    tier: tier.name,
    dispatches: sum(outcomes.map((outcome) => outcome.dispatches)),
  };
  if (gpuTime) group.gpuTime = await gpuTime;
  if (why) group.why = why;
  if (!(tier instanceof WebGpuTier)) return group;
  group.workgroupShapes = outcomes.flatMap((outcome) => outcome.workgroupShapes ?? []);
  const hasDeviceRange = tier
    .planOf(calls[0])
    ?.steps.some((step) => step.op === 'dispatch' && step.workgroups.kind === 'indirect');
  if (hasDeviceRange || !Array.isArray(calls[0].workgroups ?? [])) group.indirect = true;
  return group;
}
