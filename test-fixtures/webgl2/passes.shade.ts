"use typeshade";

// Compute entries that WebGL2 must pause and resume.

const STEP: override<i32> = 1;

declare const xs: storage<array<i32>>;
declare const out: storage<array<i32>, "read_write">;

// More writes than one log holds, each of which reads the one before.
@compute([2])
export function runningSums(@builtin("local_invocation_index") lane: u32) { //: tiers +webgl2
  for (let round: i32 = 0; round < 40; round++) {
    out[lane] += round * STEP + xs[lane];
  }
}
//> runningSums xs=[0, 1] out=[5, 5] @workgroups=[1] => out=[785, 825]
//> runningSums xs=[0, 1] out=[5, 5] @workgroups=[1] @constants={"STEP": -2} => out=[-1555, -1515]

let tile: workgroup<array<i32, 4>>;
let exchanges: i32 = 100;

function exchange(lane: u32, @inout value: i32, distance: u32): bool {
  tile[lane] = value;
  workgroupBarrier();
  exchanges++;
  distance *= 2;
  if (lane >= distance / 2) {
    value += tile[lane - distance / 2];
  }
  workgroupBarrier();
  return distance < 4;
}

// Barriers in a helper, in a loop, with a reference argument and a module variable.
@compute([2, 2])
export function prefixSums(@builtin("local_invocation_index") lane: u32, @builtin("workgroup_id") group: vec3u) { //: tiers +webgl2
  const values: array<i32, 2> = [0, 0];
  const at = group.y * 4 + lane;
  values[lane % 2] = xs[at];
  for (let distance: u32 = 1; distance < 4; distance *= 2) {
    exchange(lane, values[lane % 2], distance);
  }
  out[at] = values[0] + values[1] + exchanges * 1000;
}
//> prefixSums xs=[1, 2, 3, 4, 10, 20, 30, 40] out=[0, 0, 0, 0, 0, 0, 0, 0] @workgroups=[1, 2]
//|   => out=[102001, 102003, 102006, 102010, 102010, 102030, 102060, 102100]

class Tally {
  least: atomic<i32>;
  label: f32;
  taken: atomic<u32>;
  bins: array<atomic<u32>>;
}

declare const tally: storage<Tally, "read_write">;

// Atomics beside a plain word, under a `switch`, and a different number of them in each invocation.
@compute([4])
export function count(@builtin("global_invocation_id") id: vec3u) { //: tiers +webgl2
  const x = xs[id.x];
  atomicMin(tally.least, x);
  switch (x % 2) {
    case 0:
      for (let i: i32 = 0; i < x; i++) {
        if (i === 1) {
          continue;
        }
        atomicAdd(tally.bins[u32(i) % tally.bins.length], 1);
      }
      break;
    default:
      if (atomicAdd(tally.taken, 1) === 1) {
        tally.label = 0.5;
      }
  }
}
//> count xs=[4, -3, 2, 7] tally={"least": 0, "label": 0, "taken": 0, "bins": [0, 0, 10]} @workgroups=[1]
//|   => tally={"least": -3, "label": 0.5, "taken": 2, "bins": [3, 0, 11]}

let arrived: workgroup<atomic<i32>>;
let agreed: workgroup<i32>;

// The invocations reach the barrier after different numbers of passes.
@compute([3])
export function meet(@builtin("local_invocation_index") lane: u32, @builtin("workgroup_id") group: vec3u) { //: tiers +webgl2
  for (let i: u32 = 0; i < lane + group.x; i++) {
    let seen = atomicLoad(arrived);
    while (!atomicCompareExchangeWeak(arrived, seen, seen + 1).exchanged) {
      seen = atomicLoad(arrived);
    }
  }
  workgroupBarrier();
  if (lane === 0) {
    agreed = atomicLoad(arrived);
  }
  out[group.x * 3 + lane] = workgroupUniformLoad(agreed);
}
//> meet out=[0, 0, 0, 0, 0, 0] @workgroups=[2] => out=[3, 3, 3, 6, 6, 6]

class Body {
  at: vec3;
  mass: f32;
  history: array<array<i32, 10>, 2>;
}

declare const turn: uniform<mat2>;
declare const bodies: storage<array<Body>, "read_write">;

// Whole structs, a swizzle of several lanes, and a uniform that std140 cannot hold.
@compute([1])
export function copyTurned() { //: tiers +webgl2
  bodies[1] = structuredClone(bodies[0]);
  bodies[1].at.zx = turn * bodies[1].at.xy;
  bodies[1].history[1][9]++;
}
//> copyTurned turn=[0, 1, -1, 0] @workgroups=[1] bodies=[
//|     {"at": [1, 2, 3], "mass": 4, "history": [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [0, 0, 0, 0, 0, 0, 0, 0, 0, 7]]},
//|     {"at": [0, 0, 0], "mass": 0, "history": [[0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]}]
//|   => bodies=[
//|     {"at": [1, 2, 3], "mass": 4, "history": [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [0, 0, 0, 0, 0, 0, 0, 0, 0, 7]]},
//|     {"at": [1, 2, -2], "mass": 4, "history": [[1, 2, 3, 4, 5, 6, 7, 8, 9, 10], [0, 0, 0, 0, 0, 0, 0, 0, 0, 8]]}]
