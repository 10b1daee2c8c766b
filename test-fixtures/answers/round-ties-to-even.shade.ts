"use typeshade";

// This is the dialect's rounding, not JavaScript's, and it stays.
export function nearest(xs: array<f32>, out: array<i32>) {
  for (let i = 0; i < xs.length; i++) out[i] = i32(Math.round(xs[i]));
}

//> nearest xs=[0.5, 1.5, 2.5, -0.5, -1.5, 2.75] out=[9, 9, 9, 9, 9, 9] => out=[0, 2, 2, 0, -2, 3]
