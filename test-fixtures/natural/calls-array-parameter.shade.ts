"use typeshade";

// A function that is not exported takes the array and reads four of its elements.

function sample(f: array<f32>, x: f32, y: f32, w: i32, h: i32): f32 {
  const x0 = i32(Math.floor(x)), y0 = i32(Math.floor(y));
  const x1 = Math.min(x0 + 1, w - 1), y1 = Math.min(y0 + 1, h - 1);
  const fx = fract(x), fy = fract(y);
  return mix(mix(f[y0 * w + x0], f[y0 * w + x1], fx), mix(f[y1 * w + x0], f[y1 * w + x1], fx), fy);
}

export function advect(src: array<f32>, vel: array<vec2f>, dst: array<f32>, w: i32, h: i32, dt: f32) { //: tiers +webgpu
  for (let y = 0; y < h; y++)
    for (let x = 0; x < w; x++) {
      const v = vel[y * w + x];
      dst[y * w + x] = sample(src, clamp(f32(x) - dt * v.x, 0, f32(w - 1)), clamp(f32(y) - dt * v.y, 0, f32(h - 1)), w, h);
    }
}

//> advect src=[4, -8, -7, 2, -8, 5, 9, 1, 7, 7, 6, 3, 0, 3, 9, 8, 2, 2, 1, 4, 3, -3, -7, 2] vel=[[-2, 5], [2, -2], [-1,
//|   -4], [4, 4], [-2, -4], [4, 2], [5, -2], [-2, 5], [5, 5], [-2, 2], [-2, 3], [-1, 0], [-1, 1], [2, -2], [2, 5], [2,
//|   -4], [1, 3], [-2, -1], [3, 2], [4, -5], [-2, 5], [3, 1], [2, -1], [2, -1]]
//|   dst=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] w=6 h=4
//|   dt=0.25 @width=24 => dst=[-2, 1.5, 7, -7, 4.5, -8, 4.5, -7.5, -5, 1.75, 0, 3, 2.3125, 2, 1.125, 0, 5.5625, 2, 0.5,
//|   1, 8.125, 3.3125, -5, -2.5]
//> advect src=[0, -8, -2] vel=[[2, 0], [-4, 3], [-4, -4]] dst=[-1, -1, -1] w=1 h=3 dt=0.25 @width=3 => dst=[0, -2, -2]
