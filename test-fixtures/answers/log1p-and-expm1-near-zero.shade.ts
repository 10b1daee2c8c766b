"use typeshade";

// Each result is divided by its argument, so that the tolerance is relative.
export function logRatios(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) out[i] = Math.log1p(xs[i]) / xs[i];
}

export function expRatios(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) out[i] = Math.expm1(xs[i]) / xs[i];
}

//> logRatios xs=[1e-10, -1e-08, 3e-06, 0.5] out=[0, 0, 0, 0] @tolerance=0.001
//|   => out=[1, 1.00000001, 0.9999985, 0.810930216]
//> expRatios xs=[1e-10, -1e-08, 3e-06, 0.5] out=[0, 0, 0, 0] @tolerance=0.001
//|   => out=[1, 0.999999995, 1.0000015, 1.29744254]
