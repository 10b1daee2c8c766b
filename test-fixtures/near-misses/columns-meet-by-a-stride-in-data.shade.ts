"use typeshade";

// Only the device knows the stride. Where the columns meet, the cells must be taken by rows, as they are written.

export function mix(cells: i32[], sizes: u32[], w: u32, h: u32) {
  for (let y: u32 = 0; y < h; y++) {
    for (let x: u32 = 0; x < w; x++) cells[x * sizes[0] + y + 1] = cells[x * sizes[0] + y] * 2 + cells[x * sizes[0] + y + 1];
  }
}

//> mix cells=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] sizes=[1] w=3 h=2 @tier="any"
//|   => cells=[1, 4, 19, 64, 133, 6, 7, 8, 9, 10, 11, 12]
//> mix cells=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] sizes=[4] w=3 h=2 @tier="any"
//|   => cells=[1, 4, 11, 4, 5, 16, 39, 8, 9, 28, 67, 12]
