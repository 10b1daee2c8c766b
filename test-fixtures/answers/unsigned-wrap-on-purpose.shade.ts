"use typeshade";

// None of these expects a negative number. Each wraps as before, with no finding.
function scramble(seed: u32): u32 {
  let v = seed - 0x61c88647;
  v = (v ^ (v >> 16)) * 0x45d9f3b;
  return v - (v << 7);
}

export function hashes(out: array<u32>) {
  for (let i = 0; i < out.length; i++) out[i] = scramble(i - 1);
}

export function previousByMask(xs: array<f32>, mask: u32, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) out[i] = xs[(i - 1) & mask];
}

export function previousByRemainder(xs: array<f32>, out: array<f32>) {
  const n = xs.length;
  for (let i = 0; i < n; i++) out[i] = xs[(i + n - 1) % n];
}

export function previousUnderAGuard(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) out[i] = i > 0 ? xs[i - 1] : xs[0];
}

export function distance(a: u32, b: u32): u32 {
  return a > b ? a - b : b - a;
}

export function isShortStepBack(k: i32, n: u32): bool {
  return u32(-1 * k) < n;
}

export function elapsed(before: u32, now: u32): u32 {
  return now - before;
}

//> hashes out=[0, 0, 0, 0] => out=[923776117, 1635889850, 2348003583, 3060117316]
//> previousByMask xs=[1, 2, 4, 8] mask=3 out=[0, 0, 0, 0] => out=[8, 1, 2, 4]
//> previousByRemainder xs=[1, 2, 4] out=[0, 0, 0] => out=[4, 1, 2]
//> previousUnderAGuard xs=[1, 2, 4, 8] out=[0, 0, 0, 0] => out=[1, 1, 2, 4]
//> distance a=3 b=10 => 7
//> isShortStepBack k=-3 n=4 => true
//> isShortStepBack k=-4 n=4 => false
//> isShortStepBack k=1 n=4 => false
//> elapsed before=4294967290 now=4 => 10
