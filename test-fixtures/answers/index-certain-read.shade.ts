"use typeshade";

// The lengths show that the loop must read outside an array, so the call is refused.
export function slopes(heights: array<f32>, out: array<f32>) {
  for (let i = 0; i < out.length; i++) out[i] = heights[i + 1] - heights[i];
}

export function delay(signal: array<f32>, first: u32, out: array<f32>) {
  for (let i = first; i < out.length; i++) out[i] = signal[i - 1];
}

export function weigh(xs: array<f32>, factors: array<f32>): f32 {
  let total = 0.;
  for (let i = 0; i < xs.length; i++) total += xs[i] * factors[i];
  return total;
}

//> slopes heights=[1, 4, 9, 16] out=[0, 0, 0] => out=[3, 5, 7]
//> delay signal=[1, 4, 9, 16] first=1 out=[7, 7, 7, 7] => out=[7, 1, 4, 9]
//> weigh xs=[1, 2] factors=[1, 10, 100] => 21
//> slopes heights=[1, 4, 9, 16] out=[0, 0, 0, 0] => fails "heights"
//> delay signal=[1, 4, 9, 16] first=0 out=[7, 7, 7, 7] => fails "signal"
//> weigh xs=[1, 2, 4, 8] factors=[1, 10] => fails "factors"
//> weigh xs=[1] factors=[] => fails "factors"
