"use typeshade";

// An element that the call does not write keeps all 53 bits, and its range.
export function resetFirst(count: u32, xs: array<f64>) {
  for (let i = 0; i < count; i++) xs[i] = 1.5;
}

export function resetFlagged(flags: array<u32>, xs: array<f64>) {
  for (let i = 0; i < xs.length; i++) {
    if (flags[i] === 1) xs[i] = 2.;
  }
}

//> resetFirst count=1 xs=[0, 1e+40, 1e-50, 0.1, 1735689600000123] @tolerance=0 @tier="any"
//|   => xs=[1.5, 1e+40, 1e-50, 0.1, 1735689600000123]
//> resetFirst count=1 xs=[0, 0.1, 1735689600000123] @tolerance=0 => xs=[1.5, 0.1, 1735689600000123]
//> resetFlagged flags=[0, 1, 0] xs=[3.141592653589793, 0.7, 0.3333333333333333] @tolerance=0
//|   => xs=[3.141592653589793, 2, 0.3333333333333333]
