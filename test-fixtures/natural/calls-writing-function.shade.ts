"use typeshade";

// A function that is not exported writes the array that it is given, in a loop of its own.

function addRow(dst: array<f32>, start: u32, src: array<f32>, k: f32) {
  for (let x = 0; x < src.length; x++) dst[start + x] += k * src[x];
}

export function addOuterProduct(m: array<f32>, column: array<f32>, row: array<f32>) { //: tiers +webgpu
  for (let y = 0; y < column.length; y++) addRow(m, y * row.length, row, column[y]);
}

//> addOuterProduct
//|   m=[-6, 6, 5, 4, -6, 1, -3, 8, 9, -7, 5, -6, -1, 5, 7, -8, 8, 9, -9, -2, -3, 5, -4, -7, -6, 8, -6, -3]
//|   column=[9, -8, -7, 1] row=[-4, 3, -2, -9, -6, -5, -4] @width=28 => m=[-42, 33, -13, -77, -60, -44, -39, 40, -15,
//|   9, 77, 42, 39, 37, 35, -29, 22, 72, 33, 33, 25, 1, -1, -9, -15, 2, -11, -7]
//> addOuterProduct m=[8, 1, 5] column=[1, 5, 7] row=[2] @width=3 => m=[10, 11, 19]
