"use typeshade";

// Two temporaries are declared above the loop, and each iteration sets them before it reads them.

export function rotate(xs: array<f32>, ys: array<f32>, c: f32, s: f32) { //: tiers +webgpu
  let x = 0, y = 0;
  for (let i = 0; i < xs.length; i++) {
    x = xs[i];
    y = ys[i];
    xs[i] = c * x - s * y;
    ys[i] = s * x + c * y;
  }
}

//> rotate xs=[-5, -9, -1, 9, 0, 1, -4, -1, 6, -6, 1, 5, 6] ys=[-6, -5, 7, -8, -3, 8, 6, 0, -6, -1, -3, 2, 4] c=0.5
//|   s=0.75 @width=13 => xs=[2, -0.75, -5.75, 10.5, 2.25, -5.5, -6.5, -0.5, 7.5, -2.25, 2.75, 1, 0]
//|   ys=[-6.75, -9.25, 2.75, 2.75, -1.5, 4.75, 0, -0.75, 1.5, -5, -0.75, 4.75, 6.5]
//> rotate xs=[2] ys=[3] c=0 s=1 => xs=[-3] ys=[2]
