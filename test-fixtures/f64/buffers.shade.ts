"use typeshade";

// A double takes 8 bytes at an 8-byte boundary; a vector of them is a plane of high words, then one of low words.
class Clock {
  rate: f32;
  epoch: f64;
  ticks: u32;
  drift: vec2f64;
  anchor: vec3f64;
  trim: f32;
}

class Stamp {
  channel: u32;
  time: f64;
}

declare const clock: uniform<Clock>;
declare const stamps: storage<array<Stamp>>;
declare const elapsed: storage<array<f64>, "read_write">;

@compute([4])
export function sinceEpoch(@builtin("global_invocation_id") gid: vec3u): void {
  if (gid.x >= stamps.length) {
    return;
  }
  const stamp = stamps[gid.x];
  const drift = stamp.channel === 0 ? clock.drift.x : clock.drift.y;
  const seconds = (stamp.time - clock.epoch) * clock.rate + drift;
  elapsed[gid.x] = seconds + (clock.anchor.z - clock.anchor.x) + f32(clock.ticks) + clock.trim;
}

//> sinceEpoch clock={"rate": 2, "epoch": 1700000000.25, "ticks": 3, "drift": [0.000244140625, 100000000.125],
//|   "anchor": [1000000001, 5, 1000000004.5], "trim": 0.5} stamps=[{"channel": 0, "time": 1700000001.5}, {"channel": 1,
//|   "time": 1700000060.0625}, {"channel": 0, "time": 1699999997}, {"channel": 1, "time": 1700000000.25},
//|   {"channel": 0, "time": 1700086400.75}] elapsed=[0, 0, 0, 0, 0] @workgroups=[2] @tolerance=1e-12
//|   => elapsed=[9.500244140625, 100000126.75, 0.500244140625, 100000007.125, 172808.00024414062]
