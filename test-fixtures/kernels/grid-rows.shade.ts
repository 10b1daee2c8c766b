"use typeshade";

// The outer loop is the dispatch. Each iteration owns one row: y * w + x for x below w.
export function checker(w: u32, h: u32, out: array<u32>) {
  for (let y: u32 = 0; y < h; y++) {
    for (let x: u32 = 0; x < w; x++) {
      out[y * w + x] = (x ^ y) & 1;
    }
  }
}

// A running total is fine when it lives inside the iteration.
export function rowPrefix(w: u32, h: u32, cells: array<i32>) {
  for (let y: u32 = 0; y < h; y++) {
    const row = y * w;
    let running: i32 = 0;
    for (let x: u32 = 0; x < w; x++) {
      running += cells[row + x];
      cells[row + x] = running;
    }
  }
}

// The write follows the rows of the result, and the read crosses the rows of the source.
export function flipAxes(w: u32, h: u32, src: array<f32>, dst: array<f32>) {
  for (let y: u32 = 0; y < w; y++) {
    for (let x: u32 = 0; x < h; x++) {
      const at = y * h + x;
      dst[at] = src[x * w + y];
    }
  }
}

//> checker w=3 h=4 out=[9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9] => out=[0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 9]
//> checker w=2 h=70 out=[9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9,
//|   9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9,
//|   9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9,
//|   9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9, 9] => out=[0, 1,
//|   1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0,
//|   0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1,
//|   1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0,
//|   0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0]
//> rowPrefix w=4 h=3 cells=[-2, -2, -7, 1, 7, -6, 0, 8, 8, 4, 5, 7]
//|   => cells=[-2, -4, -11, -10, 7, 1, 1, 9, 8, 12, 17, 24]
//> flipAxes w=3 h=2 src=[1, 2, 3, 4, 5, 6] dst=[0, 0, 0, 0, 0, 0] => dst=[1, 4, 2, 5, 3, 6]
