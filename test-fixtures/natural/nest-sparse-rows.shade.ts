"use typeshade";

// A sparse matrix times a vector. The bounds of the inner loop come from an array, and a row may be empty.

export function spmv(rowPtr: array<u32>, col: array<u32>, val: array<f32>, x: array<f32>, y: array<f32>) { //: tiers +webgpu
  for (let r = 0; r < y.length; r++) {
    let s = 0;
    for (let k = rowPtr[r]; k < rowPtr[r + 1]; k++) s += val[k] * x[col[k]];
    y[r] = s;
  }
}

//> spmv rowPtr=[0, 2, 2, 5, 6, 9] col=[0, 3, 1, 2, 3, 0, 0, 1, 3] val=[3, -9, -4, -9, 6, 5, 3, 0, -5] x=[4, 2, 3, 1]
//|   y=[-1, -1, -1, -1, -1] @width=5 => y=[3, 0, -29, 20, 7]
//> spmv rowPtr=[0, 1] col=[1] val=[3] x=[4, 5] y=[0] => y=[15]
