"use typeshade";

// Each of these conditions keeps its access inside, and no call is refused.
export function neighbours(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < out.length; i++) {
    let total = i + 1 < xs.length ? xs[i + 1] : 100.;
    if (i > 0) total += xs[i - 1];
    out[i] = total;
  }
}

export function rises(xs: array<f32>): u32 {
  let count: u32 = 0;
  for (let i = 0; i < xs.length; i++) {
    if (i + 1 < xs.length && xs[i + 1] > xs[i]) count += 1;
  }
  return count;
}

export function shiftLeft(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    if (i > 0) out[i - 1] = xs[i];
  }
}

// A loop that runs no iteration touches nothing.
export function copyFirst(xs: array<f32>, count: u32, out: array<f32>) {
  for (let i = 0; i < count; i++) out[i + 2] = xs[i + 1];
}

//> neighbours xs=[3, -1, 4, -1, 5] out=[0, 0, 0, 0, 0] => out=[-1, 7, -2, 9, 99]
//> rises xs=[3, -1, 4, -1, 5] => 2
//> shiftLeft xs=[3, -1, 4, -1, 5] out=[0, 0, 0, 0] => out=[-1, 4, -1, 5]
//> copyFirst xs=[1] count=0 out=[9] => out=[9]
//> copyFirst xs=[1, 2] count=1 out=[9, 9, 9] => out=[9, 9, 2]
