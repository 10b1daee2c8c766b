"use typeshade";

// The rows are written from the bottom up.

export function flipVertical(src: array<u32>, dst: array<u32>, w: u32, h: u32) { //: tiers +webgpu
  for (let y = 0; y < h; y++)
    for (let x = 0; x < w; x++) dst[(h - 1 - y) * w + x] = src[y * w + x];
}

//> flipVertical src=[90, 57, 22, 29, 17, 53, 58, 79, 86, 30, 95, 68, 99, 85, 97, 15, 99, 37, 37, 35, 72, 34, 47, 32,
//|   94, 33, 25, 56] dst=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] w=7 h=4
//|   @width=28 => dst=[34, 47, 32, 94, 33, 25, 56, 97, 15, 99, 37, 37, 35, 72, 79, 86, 30, 95, 68, 99, 85, 90, 57, 22,
//|   29, 17, 53, 58]
//> flipVertical src=[31, 23, 31, 30, 19] dst=[0, 0, 0, 0, 0] w=5 h=1 @width=5 => dst=[31, 23, 31, 30, 19]
