"use typeshade";

// No local here has an annotation or a cast to give it its type.
const SLOTS = 6;

function firstSlot() {
  return 1;
}

// `at` is an index, so an i32; `total` meets an f32.
export function everyOther(xs: array<f32, 6>): f32 {
  let total = 0;
  let at = firstSlot();
  while (at < SLOTS) {
    total += xs[at];
    at += 2;
  }
  return total / 4 + firstSlot();
}

// As an f32, `total` would lose its last digit.
export function tally(counts: array<u32, SLOTS>): vec3u {
  let total = 0;
  let largest = 0;
  let flags = 0;
  for (let i = 0; i < SLOTS; i++) {
    total += counts[i];
    largest = max(largest, counts[i]);
    if (counts[i] === 0) flags |= 1 << i;
  }
  return vec3u(total, largest, flags);
}

// The only typed use is the last line, two steps away.
export function lateUse(steps: i32): i32 {
  let a = 16777217;
  let b = 2;
  a += b;
  return a - steps;
}

// The counter meets a float, so it is one.
export function halves(x: f32): f32 {
  for (let i = 1; i <= 3; i++) x += i / 2;
  return x;
}

export function undecided(): f32 {
  let n = 7;
  return f32(n / 2);
}

//> everyOther xs=[1, 2, 3, 4, 5, 7] @tolerance=1e-05 => 4.25
//> tally counts=[16777216, 0, 3, 0, 0, 2] => [16777221, 16777216, 26]
//> lateUse steps=4 => 16777215
//> halves x=10 @tolerance=1e-05 => 13
//> undecided @tolerance=1e-05 => 3.5
