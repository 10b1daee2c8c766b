"use typeshade";

// The bounds of the nest are computed before it. An odd row or column is left out.

export function downsample(src: array<f32>, dst: array<f32>, w: u32, h: u32) { //: tiers +webgpu
  const w2 = w / 2, h2 = h / 2;
  for (let y = 0; y < h2; y++)
    for (let x = 0; x < w2; x++) {
      const i = 2 * y * w + 2 * x;
      dst[y * w2 + x] = (src[i] + src[i + 1] + src[i + w] + src[i + w + 1]) / 4;
    }
}

//> downsample src=[-6, -2, 6, -3, 1, -3, 6, -9, 6, 2, -7, -6, 3, -3, 6, -4, 4, 1, -7, 3, 5, 3, -7, -4, -4, -5, -9, -5,
//|   9, 5, -5, 6, 2, -5, 8, 8, -5, -9, -9, -6, 7, -5, 4, -3, -3, -9, -1, -3, 0, 7, -2, 9, 1, -1, 8, 4, -5, -8, 2, 5]
//|   dst=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] w=10 h=6 @width=15
//|   => dst=[-5.25, 0.75, 0, 0.5, 1, 2.25, -3.5, 1.75, -7, -0.25, 2.25, 0.25, 0, -4.25, 3.5]
//> downsample src=[9, 7, 4, 7, -5, 8, -5, 7, 7, -9, 5, -4, -9, -5, -4, -5, 6, -6, 8, -8, 1, 7, 7, 8, 6, -6, 8, -8, -2,
//|   -3, -1, -8, -6, 7, 5] dst=[-1, -1, -1, -1, -1, -1] w=7 h=5 @width=6 => dst=[7.5, 1.75, -2.5, 1.25, 3.5, 0.5]
//> downsample src=[8, -9, -7, 5] dst=[-1, -1] w=1 h=4 => dst=[-1, -1]
