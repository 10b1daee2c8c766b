"use typeshade";

// A test before the loop may end the call.

export function relu(x: array<f32>, n: u32) { //: tiers +webgpu
  if (n === 0) return;
  for (let i = 0; i < n; i++) x[i] = Math.max(x[i], 0);
}

//> relu x=[-5, 6, 4, 5, 2, 2, 5, 4, 3, 7, 2, -4] n=9 @width=9 => x=[0, 6, 4, 5, 2, 2, 5, 4, 3, 7, 2, -4]
//> relu x=[-1, -2] n=0 => x=[-1, -2]
