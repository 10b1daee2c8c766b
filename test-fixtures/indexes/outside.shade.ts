"use typeshade";
// Any other read outside an array is zero, and any other write there is dropped.

interface Tally { counts: array<u32, 2>; total: u32 }

class Counter {
  count: u32 = 0;
  bump(by: u32): u32 {
    this.count += by;
    return this.count;
  }
}

const PRIMES: array<f32, 3> = [2., 3., 5.];

export function prime(k: i32): f32 {
  return PRIMES[k];
}
//> prime k=2 => 5
//> prime k=3 => 0
//> prime k=-1 => 0

export function gather(xs: array<f32>, picks: array<u32>, out: array<f32>) {
  for (let i = 0; i < picks.length; i++) out[i] = xs[picks[i]] + 10. * prime(i32(picks[i]));
}
//> gather xs=[5, 6, 7] picks=[0, 3, 100, 4294967295] out=[9, 9, 9, 9] => out=[25, 0, 0, 0]
//> gather xs=[] picks=[0] out=[9] => out=[20]

export function gatherByClosure(xs: array<f32>, picks: array<u32>, out: array<f32>) {
  const pick = (k: u32): f32 => xs[picks[k]];
  for (let i = 0; i < out.length; i++) out[i] = pick(i);
}
//> gatherByClosure xs=[5, 6, 7] picks=[2, 3] out=[9, 9] => out=[7, 0]

export function vote(picks: array<u32>, tallies: array<Tally>) {
  for (let i = 0; i < picks.length; i++) tallies[i].counts[picks[i]] += 1;
}
//> vote picks=[1, 2] tallies=[{"counts": [0, 0], "total": 7}, {"counts": [0, 0], "total": 7}]
//|   => tallies=[{"counts": [0, 1], "total": 7}, {"counts": [0, 0], "total": 7}]

export function countedOnDevice(counts: array<u32>, xs: array<u32>, out: array<u32>) {
  for (let i = 0; i < counts[0]; i++) out[i] = xs[i] + 1;
  out[counts[1]] = xs[counts[1]] + 7;
}
//> countedOnDevice counts=[5, 9] xs=[4] out=[0, 0, 0] => out=[5, 1, 1]

// A pushed array's length may exceed its room.
export function lastPushed(count: u32, out: array<u32>, last: array<u32>): u32 {
  for (let i = 0; i < count; i++) out.push(i + 1);
  last[0] = out[out.length - 1];
  return out.length;
}
//> lastPushed count=3 out=[0, 0] last=[9] => 3 last=[0]

export function lanes(k: i32): vec4 {
  let v = vec4(1., 2., 3., 4.);
  let m = mat2x2(1., 2., 3., 4.);
  v[k] = v[k] + m[k][k] + 10.;
  m[k] = vec2(50.);
  return v + vec4(m[0], m[1]);
}
//> lanes k=1 => [2, 18, 53, 54]
//> lanes k=3 => [2, 4, 6, 18]
//> lanes k=4 => [2, 4, 6, 8]
//> lanes k=-1 => [2, 4, 6, 8]

// What the statement does beside writing still happens, once and in order.
export function effects(k: u32): vec3u {
  const xs: array<u32, 2> = [1, 2];
  let calls: u32 = 0;
  const next = (): u32 => {
    calls += 1;
    xs[0] += 10;
    return k;
  };
  xs[next()] += next() + xs[next()];
  return vec3u(xs[0], xs[1], calls);
}
//> effects k=0 => [42, 2, 3]
//> effects k=5 => [31, 2, 3]

function swap(@inout a: u32, @inout b: u32) {
  const was = a;
  a = b;
  b = was;
}

export function byReference(i: u32, j: u32): vec4u {
  const counters: array<Counter, 2> = [new Counter(), new Counter()];
  const left: array<u32, 2> = [1, 2];
  const right: array<u32, 2> = [3, 4];
  swap(left[i], right[j]);
  const seen = counters[j].bump(5);
  return vec4u(left[1], right[1], counters[1].count, seen);
}
//> byReference i=1 j=1 => [4, 2, 5, 5]
//> byReference i=1 j=2 => [0, 4, 0, 5]
