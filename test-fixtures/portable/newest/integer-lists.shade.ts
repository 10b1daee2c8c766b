"use typeshade";

// The uses of a list of whole numbers decide its element type. With no deciding use it is `f32`.
const PRIMES = [2654435761, 2246822519, 16777217];

function last(offsets: array<i32, 3>): i32 {
  return offsets[2];
}

export function scramble(x: u32, which: i32): u32 {
  const prime: u32 = PRIMES[which];
  return x * prime;
}

export function passedWhole(): i32 {
  const offsets = [-1, 0, -16777217];
  return last(offsets);
}

export function reorder(values: array<f32, 3>, k: i32): f32 {
  const order = [2, 0, 1];
  return values[order[k]];
}

export function undecided(k: i32): f32 {
  const odd = [1, 3, 7];
  return f32(odd[k] / 2);
}

//> scramble x=3 which=0 => 3668339987
//> scramble x=1 which=2 => 16777217
//> passedWhole => -16777217
//> reorder values=[10, 20, 30] k=0 => 30
//> undecided k=2 => 3.5
