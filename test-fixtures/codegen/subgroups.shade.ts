"use typeshade";

declare const out: storage<array<u32>, "read_write">;
const LANES: override<u32> = 4;
let tile: workgroup<array<u32, LANES>>;
let last: workgroup<u32>;

// With one invocation, a subgroup gives the same on every tier.
//> oneLane out=[5, 0, 0] => out=[20, 1, 6]
@compute([1])
export function oneLane(): void {
  const x = out[0];
  const first: i32 = 0;
  const elected = subgroupElect();
  out[0] = subgroupBroadcast(x, first) + subgroupShuffle(x, first) + subgroupShuffleXor(x, 0) + subgroupMax(x);
  out[1] = u32(subgroupAll(x > 0) && elected);
  out[2] = subgroupBallot(true).x + subgroupInclusiveAdd(x) * subgroupExclusiveMul(x);
}

function publish(lane: u32): u32 {
  tile[lane] = lane + 1;
  if (lane === 0) last = 100;
  return workgroupUniformLoad(last);
}

//> neighbours out=[0, 0, 0] @constants={"LANES": 3} => out=[102, 103, 101]
@compute([LANES])
export function neighbours(@builtin("local_invocation_index") lane: u32): void {
  out[lane] = publish(lane) + tile[(lane + 1) % LANES];
}
