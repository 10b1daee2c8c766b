"use typeshade";

// Declarations, a test and a store stand between the two levels. The cells still run in parallel.

export function scaleRows(src: array<f32>, gains: array<f32>, dst: array<f32>, used: array<f32>, w: u32, h: u32) { //: tiers +webgpu
  for (let y = 0; y < h; y++) {
    const row = y * w;
    let gain = gains[y];
    if (gain < 0) gain = 0;
    used[y] = gain;
    for (let x = 0; x < w; x++) dst[row + x] = gain * src[row + x];
  }
}

//> scaleRows src=[-8, -1, -6, -8, 0, -5, -2, -1, 4, 7, 1, -3, 2, 4, -9, 3, 8, 8, -3, -7, -8, 4, 5, -5, 0, 6, -8, 8, -5,
//|   -4, 6, 4, 1, 0, 0] gains=[2, -1, 3, 0.5, 1] dst=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
//|   -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] used=[-1, -1, -1, -1, -1] w=7 h=5
//|   @width=35 => dst=[-16, -2, -12, -16, 0, -10, -4, 0, 0, 0, 0, 0, 0, 0, -27, 9, 24, 24, -9, -21, -24, 2, 2.5, -2.5,
//|   0, 3, -4, 4, -5, -4, 6, 4, 1, 0, 0] used=[2, 0, 3, 0.5, 1]
//> scaleRows src=[1] gains=[2, -3, 4] dst=[-1] used=[-1, -1, -1] w=0 h=3 => dst=[-1] used=[2, 0, 4]
