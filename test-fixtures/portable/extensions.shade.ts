"use typeshade";

export function halveBits(x: u32): u32 {
  return x >>> 1; //: error unsupported
}

export function steps(n: i32): i32 {
  let k = n;
  return k++; //: error unsupported
}

export function isMissing(x: f32): bool {
  return isNaN(x); //: error unknown-function
}

function first(values: array<u32>): u32 { //: error function-shape
  return values[0];
}

export function fill(xs: array<u32>) {
  xs.fill(1);
}

export function fillAgain(xs: array<u32>) {
  fill(xs); //: error unsupported
}
