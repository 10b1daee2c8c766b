"use typeshade";

export function update(k: f32, ys: array<f32>) {
  for (let i: u32 = 0; i < ys.length; i++) {
    ys[i] = ys[i] * k;
  }
}

export function sum(xs: array<f32>): f32 {
  let total = 0.;
  for (const x of xs) {
    total += x;
  }
  return total;
}

export function histogram(xs: array<f32>, bins: array<u32>) {
  for (const x of xs) {
    bins[u32(x * 256.)] += 1;
  }
}

export function filter(xs: array<f32>, kept: array<f32>): u32 {
  for (const x of xs) {
    if (x < 0.5) {
      kept.push(x);
    }
  }
  return kept.length;
}
