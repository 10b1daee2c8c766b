"use typeshade";

// The steps follow one another, and each is two parallel loops.

export function diffuse(u: array<f32>, tmp: array<f32>, steps: u32) { //: tiers +webgpu
  const n = u.length;
  for (let t = 0; t < steps; t++) {
    for (let i = 1; i < n - 1; i++) tmp[i] = u[i] + 0.25 * (u[i - 1] - 2 * u[i] + u[i + 1]);
    for (let i = 1; i < n - 1; i++) u[i] = tmp[i];
  }
}

//> diffuse u=[6, 8, 8, -1, -1, -3, 7, -3, 5, -9, 3, 7, -5] tmp=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]
//|   steps=4 @width=11 => u=[6, 5.7109375, 4.33984375, 2.21484375, 0.69140625, 0.45703125, 0.76953125, 0.578125,
//|   -0.0625, -0.2890625, -0.265625, -1.6328125, -5] tmp=[-1, 5.7109375, 4.33984375, 2.21484375, 0.69140625,
//|   0.45703125, 0.76953125, 0.578125, -0.0625, -0.2890625, -0.265625, -1.6328125, -1]
//> diffuse u=[-3, 7, 7, 9, 9] tmp=[-1, -1, -1, -1, -1] steps=0 => u=[-3, 7, 7, 9, 9] tmp=[-1, -1, -1, -1, -1]
//> diffuse u=[1, 8, 3] tmp=[-1, -1, -1] steps=3 => u=[1, 2.75, 3] tmp=[-1, 2.75, -1]
