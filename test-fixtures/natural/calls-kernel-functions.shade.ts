"use typeshade";

// One kernel function calls two others, and hands the result of the first to the second.

export function norm(x: array<f32>): f32 { //: tiers +webgpu
  let s = 0;
  for (const v of x) s += v * v;
  return Math.sqrt(s);
}

export function scale(x: array<f32>, k: f32) { //: tiers +webgpu
  for (let i = 0; i < x.length; i++) x[i] *= k;
}

export function normalizeAll(x: array<f32>) { //: tiers +webgpu
  scale(x, 1 / norm(x));
}

//> normalizeAll x=[1, -3, 5, 2, -4, 3, 0] @tolerance=1e-05 @width=7 => x=[0.125, -0.375, 0.625, 0.25, -0.5, 0.375, 0]
//> normalizeAll x=[-2] @tolerance=1e-05 => x=[-1]
//> norm x=[3, 4, 12] @tolerance=1e-05 => 13
