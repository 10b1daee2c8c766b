"use typeshade";

// A loop that reduces always runs in workgroups of 256.
@workgroup_size([128]) export function total(xs: array<f32>): f32 { //: error workgroup-reduces
  let s = 0.;
  for (const x of xs) {
    s += x;
  }
  return s;
}

// A kernel function takes one extent.
@workgroup_size([8, 8]) export function clearAll(xs: array<f32>) { //: error workgroup-argument
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = 0.;
  }
}

// This is not a kernel function.
@workgroup_size([64]) export function twice(x: f32): f32 { //: error decorator
  return x * 2.;
}
