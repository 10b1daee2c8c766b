"use typeshade";

// A write below 0, or at a product that wraps, is refused as one past the end is.
export function shiftLeft(xs: array<f32>, first: u32, shifted: array<f32>) {
  for (let i = first; i < xs.length; i++) shifted[i - 1] = xs[i];
}

export function downFrom(xs: array<f32>, top: i32, reversed: array<f32>) {
  for (let i = 0; i < i32(xs.length); i++) reversed[top - i] = xs[i];
}

export function spaceOut(xs: array<f32>, gap: u32, spaced: array<f32>) {
  for (let i = 0; i < xs.length; i++) spaced[i * gap] += xs[i];
}

//> shiftLeft xs=[1, 2, 3, 4] first=1 shifted=[0, 0, 0, 99] => shifted=[2, 3, 4, 99]
//> downFrom xs=[1, 2, 3] top=2 reversed=[0, 0, 0, 99] => reversed=[3, 2, 1, 99]
//> spaceOut xs=[1, 2] gap=2 spaced=[5, 5, 5] => spaced=[6, 5, 7]
//> shiftLeft xs=[1, 2, 3, 4] first=0 shifted=[0, 0, 0, 99] => fails "shifted"
//> downFrom xs=[1, 2, 3, 4] top=1 reversed=[0, 0, 0, 99] => fails "reversed"
//> spaceOut xs=[1, 1, 1] gap=2147483648 spaced=[0] => fails "spaced"
