"use typeshade";

// The CPU tier runs the inner sums of four cells side by side, and a sum's terms in the order of its tree.

//> rowSums m=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] w=2 out=[0, 0, 0, 0, 0, 0] => out=[3, 8, 13, 18, 23, 28]
export function rowSums(m: array<f32>, w: u32, out: array<f32>) {
  for (let y = 0; y < out.length; y++) {
    let s = f32(y);
    for (let x = 0; x < w; x++) {
      const cell = m[y * w + x];
      s += cell;
    }
    out[y] = s;
  }
}

// A cell reads what the one before has stored.
//> doubling xs=[1, 0, 0, 0, 0, 0, 0] @tier="cpu" => xs=[1, 1, 2, 4, 8, 16, 32]
export function doubling(xs: array<f32>) {
  for (let i = 1; i < xs.length; i++) { //: warning read-own-element
    let s: f32 = 0;
    for (let k = 0; k < xs.length; k++) s = abs(s) + xs[k];
    xs[i] = s;
  }
}

// The inner range differs from cell to cell.
//> triangle xs=[1, 2, 3, 4, 5] out=[0, 0, 0, 0, 0] => out=[1, 3, 6, 10, 15]
export function triangle(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < out.length; i++) {
    let s: f32 = 0;
    for (let k = 0; k <= i; k++) s += xs[k];
    out[i] = s;
  }
}

// How many of the small terms are lost depends on the order.
//> lopsided first=-3 end=700 weights=[16777216, 1] => 268436800.0
export function lopsided(first: i32, end: i32, weights: array<f32>): f32 {
  let total: f32 = 0;
  for (let i = first; i < end; i++) {
    const weight = weights[i % 97 === 0 ? 0 : 1];
    total += weight * f32(i % 5);
  }
  return total;
}
