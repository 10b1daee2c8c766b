"use typeshade";

// A condition that may keep the index inside never refuses the call.
export function copySome(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    if (i < out.length) out[i] = xs[i];
  }
}

export function copyUntilFull(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    if (i >= out.length) continue;
    out[i] = xs[i] * 2.;
  }
}

// This condition says nothing of the index, so too short an array is refused.
export function copyPositive(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    if (xs[i] > 0.) out[i] = xs[i];
  }
}

//> copySome xs=[3, -1, 4, -1, 5] out=[9, 9] => out=[3, -1]
//> copyUntilFull xs=[3, -1, 4, -1, 5] out=[9, 9, 9] => out=[6, -2, 8]
//> copyPositive xs=[3, -1, 4, -1, 5] out=[9, 9, 9, 9] => fails "`out`"
