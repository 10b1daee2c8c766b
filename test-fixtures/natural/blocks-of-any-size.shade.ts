"use typeshade";

// An inner counter starts where its block does, and only the call knows the size of a block.

export function hadamard(xs: i32[]) { //: tiers +webgpu
  for (let half: u32 = 1; half < xs.length; half *= 2) {
    for (let from: u32 = 0; from < xs.length; from += 2 * half) {
      for (let i = from; i < from + half; i++) {
        const first = xs[i];
        xs[i] = first + xs[i + half];
        xs[i + half] = first - xs[i + half];
      }
    }
  }
}

//> hadamard xs=[2, 6, 8, 4, 6, 5, 6, 3, 2, 1, 2, 2, 3, 3, 0, 7] @width=8 => xs=[60, -2, -4, -2, -6, 4, -6, -12, 20,
//|   10, 0, -18, 6, -12, -6, 0]

export function belowPeak(xs: i32[], size: u32) { //: tiers +webgpu
  for (let from: u32 = 0; from < xs.length; from += size) {
    const end = min(from + size, xs.length);
    let peak: i32 = 0;
    for (let i = from; i < end; i++) peak = max(peak, xs[i]);
    for (let i = from; i < end; i++) xs[i] -= peak;
  }
}

//> belowPeak xs=[9, 2, 4, 4, 0, 2, 6, 8, 5, 9, 9, 5, 2, 8, 9, 0, 7, 8, 6, 6, 6, 6, 1] size=3 @width=8 => xs=[0, -7,
//|   -5, 0, -4, -2, -2, 0, -3, 0, 0, -4, -7, -1, 0, -8, -1, 0, 0, 0, 0, 0, -5]

export function doubleByTiles(xs: i32[], n: u32, tile: u32) { //: tiers +webgpu
  for (let top: u32 = 0; top < n; top += tile) {
    for (let left: u32 = 0; left < n; left += tile) {
      for (let y = top; y < min(top + tile, n); y++) {
        for (let x = left; x < min(left + tile, n); x++) xs[y * n + x] *= 2;
      }
    }
  }
}

//> doubleByTiles xs=[7, 6, 0, 3, 1, 3, 7, 2, 1, 5, 9, 0, 1, 0, 9, 2, 8, 1, 5, 9, 0, 1, 3, 9, 6] n=5 tile=2 @width=3
//|   => xs=[14, 12, 0, 6, 2, 6, 14, 4, 2, 10, 18, 0, 2, 0, 18, 4, 16, 2, 10, 18, 0, 2, 6, 18, 12]
