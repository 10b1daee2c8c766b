"use typeshade";

class Summary {
  total: atomic<i32>;
  lowest: atomic<i32>;
  highest: atomic<u32>;
  budget: atomic<u32>;
  allBits: atomic<u32>;
  anyBits: atomic<u32>;
  parity: atomic<u32>;
}

declare const deltas: storage<array<i32>>;
declare const summary: storage<Summary, "read_write">;
declare const slots: storage<array<atomic<i32>>, "read_write">;
declare const seen: storage<array<vec4i>, "read_write">;

// Each result is the same in any order of the invocations.
@compute([4])
export function summarise(@builtin("global_invocation_id") gid: vec3u): void {
  if (gid.x >= deltas.length) {
    return;
  }
  const d = deltas[gid.x];
  atomicAdd(summary.total, d);
  atomicMin(summary.lowest, d);
  atomicMax(summary.highest, u32(d));
  atomicSub(summary.budget, 3);
  atomicAnd(summary.allBits, u32(d));
  atomicOr(summary.anyBits, u32(d) & 0xff);
  atomicXor(summary.parity, u32(d));
}

// Each invocation owns one slot. An update gives the value from before it, and two equal calls stay two.
@compute([2])
export function history(@builtin("global_invocation_id") gid: vec3u): void {
  const first = atomicAdd(slots[gid.x], 5);
  const second = atomicAdd(slots[gid.x], 5);
  const third = atomicExchange(slots[gid.x], -1);
  const fourth = atomicLoad(slots[gid.x]);
  atomicStore(slots[gid.x], first - 7);
  seen[gid.x] = vec4i(first, second, third, fourth);
}

//> summarise deltas=[13, -3, 2147483645, 77, -2147483643, 2147483637] summary={"total": 100, "lowest": 0, "highest": 0,
//|   "budget": 10, "allBits": 4294967295, "anyBits": 256, "parity": 0} @workgroups=[2]
//|   => summary={"total": -2147483470, "lowest": -2147483643, "highest": 4294967293, "budget": 4294967288,
//|   "allBits": 5, "anyBits": 509, "parity": 2147483568}
//> history slots=[40, 2147483640] seen=[[0, 0, 0, 0], [0, 0, 0, 0]] @workgroups=[1] => slots=[33, 2147483633]
//|   seen=[[40, 45, 50, -1], [2147483640, 2147483645, -2147483646, -1]]
