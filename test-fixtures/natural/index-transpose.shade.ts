"use typeshade";

// The inner counter takes the large stride.

export function transposeMatrix(src: array<f32>, dst: array<f32>, rows: u32, cols: u32) { //: tiers +webgpu
  for (let r = 0; r < rows; r++) {
    for (let c = 0; c < cols; c++) {
      dst[c * rows + r] = src[r * cols + c];
    }
  }
}

//> transposeMatrix
//|   src=[6, -4, -9, 0, -5, -2, 1, 1, 5, 2, -7, 7, -3, 3, -4, -2, 4, -7, -8, 6, 8, 8, 1, -4, 4, -6, -7, -1] dst=[-1,
//|   -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] rows=4
//|   cols=7 @width=28
//|   => dst=[6, 1, -4, 8, -4, 5, -2, 1, -9, 2, 4, -4, 0, -7, -7, 4, -5, 7, -8, -6, -2, -3, 6, -7, 1, 3, 8, -1]
//> transposeMatrix src=[-7, -3, -6, 4, 6] dst=[-1, -1, -1, -1, -1] rows=1 cols=5 @width=5 => dst=[-7, -3, -6, 4, 6]
//> transposeMatrix src=[1] dst=[2] rows=3 cols=0 => dst=[2]
