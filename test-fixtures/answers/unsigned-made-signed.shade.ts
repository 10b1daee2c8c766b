"use typeshade";

// Signed arithmetic, which the fix of `unsigned-wrap` leads to, has JavaScript's answer and no finding.
export function previousClamped(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) out[i] = xs[max(i32(i) - 1, 0)];
}

export function box(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    let total = 0.;
    for (let j = i32(i) - 1; j <= i32(i) + 1; j++) {
      if (j >= 0 && j < i32(xs.length)) total += xs[j];
    }
    out[i] = total;
  }
}

export function twiceBackwards(xs: array<f32>) {
  for (let i = i32(xs.length) - 1; i >= 0; i--) xs[i] *= 2.;
}

//> previousClamped xs=[1, 2, 4, 8] out=[0, 0, 0, 0] => out=[1, 1, 2, 4]
//> box xs=[1, 2, 4, 8] out=[0, 0, 0, 0] => out=[3, 7, 14, 12]
//> twiceBackwards xs=[1, 2, 4, 8] => xs=[2, 4, 8, 16]
//> twiceBackwards xs=[] => xs=[]
