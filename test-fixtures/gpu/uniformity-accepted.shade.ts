"use typeshade";

interface Ids {
  group: builtin<"workgroup_id">;
  lane: builtin<"local_invocation_index">;
}

declare const rounds: uniform<u32>;
declare const photo: texture_2d<f32>;
declare const linearly: sampler;

let slots: workgroup<array<u32, 4>>;

function second(_ignored: u32, used: u32): u32 {
  return used;
}

@compute([4])
export function unknownLoop(lane: builtin<"local_invocation_index">): void {
  for (let k: u32 = 0; k < second(lane, rounds); k++) workgroupBarrier();
  if (second(lane, rounds) === 0) return;
  workgroupBarrier();
}

@compute([4])
export function overwritten(lane: builtin<"local_invocation_index">): void {
  let limit = lane;
  slots[limit] = 1;
  limit = rounds;
  if (limit > 1) workgroupBarrier();
}

@compute([4])
export function fieldByField(ids: Ids): void {
  slots[ids.lane] = 1;
  if (ids.group.x === 0) workgroupBarrier();
}

@fragment
export function inVectorArm(at: builtin<"position">): vec4 {
  if (at.y > 4) discard;
  return at.x > 1 ? textureSample(photo, linearly, at.xy) : dpdx(at);
}
