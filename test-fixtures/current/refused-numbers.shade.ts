"use typeshade";

const SIDE = 7;

function half(n: u32): u32 {
  return n / 2;
}

export function twoIntegerTypes(i: i32, u: u32): i32 {
  let total = 0;
  total += i;
  total += u; //: error type-mismatch
  return i;
}

export function floatThenIndex(xs: array<f32, 4>, x: f32): f32 {
  let k = 1;
  k *= x;
  return xs[k]; //: error type-mismatch
}

// Only the index makes `k` an integer, and JavaScript would not truncate.
export function inferredDivision(xs: array<f32, 8>): f32 {
  let k = 7;
  const last = xs[k];
  return last + f32(k / 2); //: error type-mismatch
}

// An argument is a declared use, so this division truncates and is accepted.
export function declaredDivision(): u32 {
  let k = 7;
  return half(k) + k / 2;
}

export function fractionalIndex(xs: array<f32, 8>): f32 {
  return xs[SIDE / 2]; //: error type-mismatch
}

export function negativeUnsigned(u: u32): u32 {
  const back = -1;
  return u * back; //: error type-mismatch
}

export function assignsConst(): f32 {
  const lo: f32 = 0;
  let hi: f32 = 0;
  [lo, hi] = [hi, 1]; //: error read-only-write
  return hi;
}
