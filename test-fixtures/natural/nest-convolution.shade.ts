"use typeshade";

// Two parallel levels around a window that skips what lies outside the image.

export function conv2d(src: array<f32>, kernel: array<f32>, dst: array<f32>, w: i32, h: i32, radius: i32) { //: tiers +webgpu
  const size = 2 * radius + 1;
  for (let y = 0; y < h; y++) {
    for (let x = 0; x < w; x++) {
      let acc = 0;
      for (let ky = -radius; ky <= radius; ky++) {
        for (let kx = -radius; kx <= radius; kx++) {
          const sx = x + kx, sy = y + ky;
          if (sx < 0 || sx >= w || sy < 0 || sy >= h) continue;
          acc += src[sy * w + sx] * kernel[(ky + radius) * size + kx + radius];
        }
      }
      dst[y * w + x] = acc;
    }
  }
}

//> conv2d src=[3, 8, -1, -5, 4, 8, -1, 4, 2, 3, -2, -5, -7, -4, -5, -2, -2, -9, 6, 9, -4, -1, 0, -9, -5, 4, 8, 2, 9, 1,
//|   -5, 7, -8, 5, 8] kernel=[1, 1, 1, 1, -2, 1, 1, -2, -1] dst=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
//|   -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] w=7 h=5 radius=1 @width=35
//|   => dst=[-8, -17, 3, 25, 10, 0, 11, 17, 14, 7, 10, -22, 8, 25, 16, 14, 19, 15, -47, -46, 10, -24, -7, 4, -11, 19,
//|   -25, -2, -18, -8, 4, -37, 35, 4, -1]
//> conv2d src=[-7, -3, 5, -4]
//|   kernel=[-2, 0, 2, -2, -2, -2, 2, -1, 2, -2, 0, 2, -2, -2, -1, 2, 1, -1, 0, 0, 2, 0, 1, -2, -2]
//|   dst=[-1, -1, -1, -1] w=1 h=4 radius=2 @width=4 => dst=[22, 4, -17, -3]
//> conv2d src=[6, 5, 6, 6, 0, -7] kernel=[-1] dst=[-1, -1, -1, -1, -1, -1] w=3 h=2 radius=0 @width=6
//|   => dst=[-6, -5, -6, -6, 0, 7]
