"use typeshade";

// One array holds two regions, and the call tests that they are apart.

export function copyGrid(cells: i32[], w: u32, h: u32, offset: u32) { //: tiers +webgpu
  for (let y: u32 = 0; y < h; y++) {
    for (let x: u32 = 0; x < w; x++) cells[offset + y * w + x] = cells[y * w + x];
  }
}

//> copyGrid cells=[8, 2, 1, 9, 9, 3, 5, 1, 8, 1, 9, 0, 9, 3, 7, 8, 6, 5, 7, 9, 7, 5, 4, 3, 2, 3, 1, 9, 4, 8, 7, 5]
//|   w=4 h=4 offset=16 @width=4 => cells=[8, 2, 1, 9, 9, 3, 5, 1, 8, 1, 9, 0, 9, 3, 7, 8, 8, 2, 1, 9, 9, 3, 5, 1, 8,
//|   1, 9, 0, 9, 3, 7, 8]

export function nextLevel(texels: i32[], w: u32, h: u32) { //: tiers +webgpu
  for (let y: u32 = 0; y < h / 2; y++) {
    for (let x: u32 = 0; x < w / 2; x++) {
      texels[w * h + y * (w / 2) + x] = texels[2 * y * w + 2 * x] + texels[(2 * y + 1) * w + 2 * x + 1];
    }
  }
}

//> nextLevel texels=[7, 4, 9, 1, 1, 8, 6, 2, 5, 2, 7, 6, 0, 1, 8, 9, 5, 5, 5, 9, 7, 9, 7, 1, 1, 4, 7, 1, 0, 4, 9,
//|   7, 4, 6, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] w=6 h=6 @width=3 => texels=[7, 4, 9, 1, 1, 8, 6, 2, 5, 2, 7, 6, 0, 1,
//|   8, 9, 5, 5, 5, 9, 7, 9, 7, 1, 1, 4, 7, 1, 0, 4, 9, 7, 4, 6, 5, 0, 9, 11, 7, 9, 17, 6, 8, 13, 0]

export function takeTurns(halves: i32[], n: u32, steps: u32) { //: tiers +webgpu
  for (let step: u32 = 0; step < steps; step++) {
    const from = (step % 2) * n;
    const to = ((step + 1) % 2) * n;
    for (let i: u32 = 1; i < n - 1; i++) halves[to + i] = halves[from + i - 1] + halves[from + i + 1];
  }
}

//> takeTurns halves=[7, 5, 2, 9, 1, 7, 0, 3, 4, 2, 3, 6, 6, 7, 1, 2, 7, 6, 8, 4] n=10 steps=3 @width=8 =>
//|   halves=[7, 17, 12, 30, 4, 26, 5, 15, 8, 2, 3, 19, 47, 16, 56, 9, 41, 13, 17, 4]
