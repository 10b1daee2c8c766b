"use typeshade";

// A push that does not fit fails the call, unless the caller gets the length.

//> positives xs=[1, -2, 4] kept=[9, 9] => kept=[1, 4]
//> positives xs=[1, 2, 4] kept=[9, 9] => fails "`kept` has room for 2 elements"
//> positives xs=[1, 2, 4, 8, -1] kept=[] => fails "pushed 4"
export function positives(xs: array<f32>, kept: array<f32>) {
  for (const x of xs) {
    if (x > 0.) kept.push(x);
  }
}

//> split xs=[1, 20, 2] small=[0] large=[0] => 2 small=[1] large=[20]
//> split xs=[1, 20, 30] small=[0] large=[0] => fails "`large`"
export function split(xs: array<f32>, small: array<f32>, large: array<f32>): u32 {
  for (const x of xs) {
    if (x < 10.) small.push(x);
  }
  for (const x of xs) {
    if (x >= 10.) large.push(x);
  }
  return small.length;
}

//> stored xs=[1, 2, 3] kept=[0] count=[0] => kept=[1] count=[3]
export function stored(xs: array<i32>, kept: array<i32>, count: array<i32>) {
  for (const x of xs) kept.push(x);
  const length = kept.length;
  count[0] = i32(length);
}

class Tally {
  kept: u32;
  constructor(kept: u32) {
    this.kept = kept;
  }
}

//> wrapped xs=[1, 2, 3] kept=[0] => {"kept": 3} kept=[1]
export function wrapped(xs: array<i32>, kept: array<i32>): Tally {
  for (const x of xs) kept.push(x);
  return new Tally(kept.length);
}

// These lengths do not say how much was lost.

//> hasAny xs=[1, 2, 3] kept=[0] => fails "`kept`"
export function hasAny(xs: array<i32>, kept: array<i32>): u32 {
  for (const x of xs) kept.push(x);
  return min(kept.length, 1);
}

//> tooEarly xs=[1, 2] kept=[0, 0, 0] @tier="cpu" => fails "pushed 4"
export function tooEarly(xs: array<i32>, kept: array<i32>): u32 {
  for (const x of xs) kept.push(x);
  const half = kept.length;
  for (const x of xs) kept.push(x);
  return half;
}
