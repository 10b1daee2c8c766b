"use typeshade";

export function slopes(xs: array<f32>) { //: info no-gpu-form "only a fragment entry"
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = dpdx(2.);
  }
}
