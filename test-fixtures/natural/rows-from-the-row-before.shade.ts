"use typeshade";

// The rows would be independent in a table of one or two rows. No verdict may rest on that: they follow one another,
// and the cells of each run side by side.

export function knapsack(weight: u32[], value: i32[], table: i32[], cap: u32) { //: tiers +webgpu
  for (let i: u32 = 1; i <= weight.length; i++) {
    for (let c: u32 = 0; c <= cap; c++) {
      const above = (i - 1) * (cap + 1) + c;
      let best = table[above];
      if (weight[i - 1] <= c) best = max(best, table[above - weight[i - 1]] + value[i - 1]);
      table[i * (cap + 1) + c] = best;
    }
  }
}

//> knapsack weight=[2, 3, 4] value=[3, 4, 6] table=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
//|   0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] cap=7 @width=8 => table=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 3, 3, 3, 3, 3, 0, 0,
//|   3, 4, 4, 7, 7, 7, 0, 0, 3, 4, 6, 7, 9, 10]

export function seam(cost: i32[], w: u32, h: u32) { //: tiers +webgpu
  for (let y: u32 = 1; y < h; y++) {
    for (let x: u32 = 0; x < w; x++) {
      cost[y * w + x] += min(cost[(y - 1) * w + max(x, 1) - 1], cost[(y - 1) * w + min(x + 1, w - 1)]);
    }
  }
}

//> seam cost=[5, 2, 6, 0, 1, 8, 1, 5, 9, 0, 8, 3, 0, 1, 6, 6, 1, 3, 1, 8, 6, 0, 9, 1, 3, 9, 0, 9, 9, 6, 0, 3] w=8
//|   h=4 @width=8 => cost=[5, 2, 6, 0, 1, 8, 1, 5, 11, 5, 8, 4, 0, 2, 11, 7, 6, 11, 5, 8, 8, 0, 11, 8, 9, 14, 8, 14,
//|   9, 14, 0, 11]

export function minima(table: i32[], n: u32, levels: u32) { //: tiers +webgpu
  for (let k: u32 = 1; k < levels; k++) {
    for (let i: u32 = 0; i + (1 << k) <= n; i++) {
      table[k * n + i] = min(table[(k - 1) * n + i], table[(k - 1) * n + i + (1 << (k - 1))]);
    }
  }
}

//> minima table=[0, 8, 2, 4, 6, 2, 8, 1, 9, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0] n=10
//|   levels=3 @width=9 => table=[0, 8, 2, 4, 6, 2, 8, 1, 9, 4, 0, 2, 2, 4, 2, 2, 1, 1, 4, 0, 0, 2, 2, 2, 1, 1, 1, 0,
//|   0, 0]
