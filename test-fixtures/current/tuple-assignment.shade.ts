"use typeshade";

class Extent {
  lo: f32 = 0;
  hi: f32 = 0;
}

function sorted(p: f32, q: f32): [f32, f32] {
  return p > q ? [q, p] : [p, q];
}

function widen(extent: Extent, by: f32): void {
  [extent.lo, extent.hi] = sorted(extent.lo - by, extent.hi + by);
}

export function sortThree(p: f32, q: f32, s: f32): vec3 {
  [p, q] = sorted(p, q);
  [q, s] = sorted(q, s);
  [p, q] = sorted(p, q);
  return vec3(p, q, s);
}

// The right side is read whole before a name is written.
export function fibonacci(n: u32): u32 {
  let previous: u32 = 0;
  let current: u32 = 1;
  for (let i = 0; i < n; i++) [previous, current] = [current, previous + current];
  return previous;
}

export function firstAssignment(p: f32): f32 {
  let lo: f32;
  let hi: f32;
  [lo, hi] = sorted(p, 2);
  return hi - lo;
}

export function intoFields(by: f32): vec2 {
  const extent = new Extent();
  extent.hi = 1;
  widen(extent, by);
  return vec2(extent.lo, extent.hi);
}

// Two objects that change places stay two objects.
export function swapObjects(k: f32): vec2 {
  let front = new Extent();
  let back = new Extent();
  front.hi = k;
  [front, back] = [back, front];
  back.hi += 1;
  return vec2(front.hi, back.hi);
}

//> sortThree p=3 q=-1 s=2 => [-1, 2, 3]
//> sortThree p=9 q=8 s=7 => [7, 8, 9]
//> fibonacci n=0 => 0
//> fibonacci n=40 => 102334155
//> firstAssignment p=-1.5 => 3.5
//> intoFields by=2 => [-2, 3]
//> intoFields by=-2 => [-1, 2]
//> swapObjects k=4 => [0, 5]
