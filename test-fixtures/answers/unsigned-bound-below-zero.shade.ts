"use typeshade";

// A bound that would be negative in JavaScript gives no iterations.
export function interior(xs: array<f32>, out: array<f32>) {
  for (let i = 1; i < xs.length - 1; i++) out[i] = xs[i - 1] + xs[i + 1];
}

export function windows(xs: array<f32>, size: u32, out: array<f32>) {
  for (let i = 0; i <= xs.length - size; i++) out[i] = xs[i] + xs[i + size - 1];
}

export function travel(xs: array<f32>): f32 {
  let total = 0.;
  for (let i = 0; i < xs.length - 1; i++) total += abs(xs[i + 1] - xs[i]);
  return total;
}

//> interior xs=[1, 2, 4] out=[9, 9, 9] => out=[9, 5, 9]
//> interior xs=[] out=[9] => out=[9]
//> windows xs=[1, 2, 4] size=2 out=[9, 9, 9] => out=[3, 6, 9]
//> windows xs=[1, 2, 4] size=3 out=[9, 9, 9] => out=[5, 9, 9]
//> windows xs=[1, 2, 4] size=5 out=[9, 9, 9] => out=[9, 9, 9]
//> windows xs=[1, 2, 4] size=4 out=[9, 9, 9] => out=[9, 9, 9]
//> travel xs=[1, 4, 2] => 5
//> travel xs=[] => 0
