"use typeshade";

// The counter is split into a row and a column, and the store puts them together again.

export function fillCells(out: array<f32>, w: u32, h: u32) { //: tiers +webgpu
  for (let i = 0; i < w * h; i++) {
    const x = i % w, y = i / w;
    out[y * w + x] = f32(x) + 10 * f32(y);
  }
}

//> fillCells out=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
//|   -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] w=7 h=5 @width=35 => out=[0, 1, 2, 3, 4, 5, 6, 10, 11, 12, 13, 14, 15, 16,
//|   20, 21, 22, 23, 24, 25, 26, 30, 31, 32, 33, 34, 35, 36, 40, 41, 42, 43, 44, 45, 46]
//> fillCells out=[-1, -1, -1, -1] w=1 h=4 @width=4 => out=[0, 10, 20, 30]
//> fillCells out=[-1, -1] w=0 h=3 => out=[-1, -1]
