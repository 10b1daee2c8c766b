"use typeshade";

// What the dialect refuses and typeshade accepts. `portable/extensions` has the errors.

//> halveBits xs=[-2, 6] ys=[4294967295, 8] => xs=[2147483647, 3] ys=[268435455, 0]
export function halveBits(xs: array<i32>, ys: array<u32>) {
  for (let i = 0; i < xs.length; i++) {
    xs[i] = i32(xs[i] >>> 1); //: hint not-portable
    ys[i] >>>= 4; //: hint not-portable
  }
}

//> steps n=5 => [5, 7, 7, 5]
export function steps(n: i32): vec4i {
  let k = n;
  const a = k++; //: hint not-portable
  const b = ++k; //: hint not-portable
  const c = k--; //: hint not-portable
  return vec4i(a, b, c, --k); //: hint not-portable
}

function total(values: array<u32>): u32 { //: hint not-portable
  let sum: u32 = 0;
  for (const value of values) sum += value;
  return sum;
}

function scale(values: array<u32>, by: u32) { //: hint not-portable
  for (let i = 0; i < values.length; i++) values[i] *= by;
}

//> scaleByTotal xs=[1, 2, 3] ys=[1, 0] @width=3 => xs=[6, 12, 18] ys=[36, 0]
export function scaleByTotal(xs: array<u32>, ys: array<u32>) { //: tiers +webgpu
  scale(xs, total(xs)); //: hint not-portable "kernel-shape"
  scale(ys, total(xs));
}
