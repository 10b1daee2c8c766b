"use typeshade";

// The ends of a ring are copied between two loops, and the second loop reads them.

export function ringDifferences(src: array<f32>, padded: array<f32>, out: array<f32>) { //: tiers +webgpu
  const n = src.length;
  for (let i = 0; i < n; i++) padded[i + 1] = 2 * src[i];
  padded[0] = padded[n];
  padded[n + 1] = padded[1];
  for (let i = 0; i < n; i++) out[i] = padded[i + 2] - padded[i];
}

//> ringDifferences src=[0, -3, 9, 5, 1, -9, -7, -2, 1, -5, -4]
//|   padded=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] out=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]
//|   @width=11 => padded=[-8, 0, -6, 18, 10, 2, -18, -14, -4, 2, -10, -8, 0]
//|   out=[2, 18, 16, -16, -28, -16, 14, 16, -6, -10, 10]
//> ringDifferences src=[4] padded=[-1, -1, -1] out=[-1] => padded=[8, 8, 8] out=[0]
