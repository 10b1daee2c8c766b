"use typeshade";
// A stride that only the device knows may be 0 or wrap. The loop then runs in order.

export function strided(xs: array<f32>, steps: array<u32>, out: array<f32>) {
  const step = steps[0];
  for (let i = 0; i < xs.length; i++) out[i * step] += xs[i];
}
//> strided xs=[1, 2, 4] steps=[2] out=[0, 0, 0, 0] => out=[1, 0, 2, 0]
//> strided xs=[1, 2, 4] steps=[0] out=[0, 0] => out=[7, 0]

export function counted(count: u32, steps: array<u32>, out: array<u32>) {
  const step = steps[0];
  for (let i = 0; i < count; i++) {
    if (i === 7) continue;
    out[i * step] += 1;
  }
}
//> counted count=2001 steps=[0] out=[0, 0] => out=[2000, 0]
//> counted count=2000 steps=[2147483648] out=[0, 0] => out=[1000, 0]

export function rows(sizes: array<u32>, step: u32, out: array<u32>) {
  for (let i = 0; i < sizes[0]; i++) out[i * step] += 1;
}
//> rows sizes=[2000] step=0 out=[0] => out=[2000]
//> rows sizes=[2] step=1 out=[0, 0, 0] => out=[1, 1, 0]

// The condition keeps each index inside, and still two iterations would meet.
export function guarded(count: u32, step: u32, out: array<u32>) {
  for (let i = 0; i < count; i++) if (i * step < out.length) out[i * step] += 1;
}
//> guarded count=9 step=2 out=[0, 0, 0] => out=[1, 0, 1]
//> guarded count=9 step=2147483648 out=[0, 0, 0] => fails "wraps"
