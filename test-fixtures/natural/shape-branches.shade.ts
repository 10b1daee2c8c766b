"use typeshade";

// A `bool` parameter chooses between two loops, and a third runs only for some arguments.

export function combine(xs: array<f32>, ys: array<f32>, subtract: bool, limit: f32) { //: tiers +webgpu
  if (subtract) {
    for (let i = 0; i < xs.length; i++) xs[i] -= ys[i];
  } else {
    for (let i = 0; i < xs.length; i++) xs[i] += ys[i];
  }
  if (limit > 0) {
    for (let i = 0; i < xs.length; i++) xs[i] = clamp(xs[i], -limit, limit);
  }
}

//> combine xs=[2, -5, -9, -8, -3, 1, 1, -4, 6, 6, -5] ys=[4, -2, -2, 1, -9, 1, -1, -9, -3, 0, -1] subtract=true limit=0
//|   @width=11 => xs=[-2, -3, -7, -9, 6, 0, 2, 5, 9, 6, -4]
//> combine xs=[-2, 3, -5, -9, -9, 8, -2, -8, -7] ys=[0, 4, -5, 9, -7, -2, -4, -4, -2] subtract=false limit=4 @width=9
//|   => xs=[-2, 4, -4, 0, -4, 4, -4, -4, -4]
//> combine xs=[7] ys=[-5] subtract=true limit=3 => xs=[3]
