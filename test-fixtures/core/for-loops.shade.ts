"use typeshade";

const STRIDE: i32 = 3;

// The counter is a u32, because its bound is.
export function sumBelow(n: u32): u32 {
  let total: u32 = 0;
  for (let i = 0; i < n; i++) total += i;
  return total;
}

export function countDown(start: i32): i32 {
  let digits: i32 = 0;
  for (let i: i32 = start; i >= -2; i -= STRIDE) {
    digits = digits * 10 + abs(i);
  }
  return digits;
}

export function scaledSteps(n: u32): vec2u {
  let doublings: u32 = 0;
  for (let size: u32 = 1; size < n; size *= 2) {
    doublings++;
  }
  let halves: u32 = 0;
  for (let size: u32 = 100; size > 0; size /= 2) {
    halves += size;
  }
  return vec2u(doublings, halves);
}

export function spelledOut(): vec3i {
  let r = vec3i(0);
  for (let i = -4; i <= 4; i = i + 2) r.x += i * i;
  for (let i = 0; i < 10; i = 4 + i) r.y += i;
  for (let i = 3; i !== 0; i = i - 1) r.z += i;
  return r;
}

// `continue` still steps the counter, and `break` leaves one loop only.
export function countPrimes(limit: u32): u32 {
  let found: u32 = 0;
  for (let n = 2; n <= limit; ++n) {
    let composite = false;
    for (let d = 2; d < n; d++) {
      if (n % d !== 0) continue;
      composite = true;
      break;
    }
    if (composite) continue;
    found++;
  }
  return found;
}

export function firstAbove(xs: array<f32, 4>, limit: f32): i32 {
  for (let i = 0; i < 4; i++) {
    if (xs[i] > limit) {
      return i;
    }
  }
  return -1;
}

//> sumBelow n=0 => 0
//> sumBelow n=1000 => 499500
//> countDown start=7 => 7412
//> countDown start=-3 => 0
//> scaledSteps n=1 => [0, 197]
//> scaledSteps n=1025 => [11, 197]
//> spelledOut => [40, 12, 6]
//> countPrimes limit=1 => 0
//> countPrimes limit=30 => 10
//> firstAbove xs=[1, 5, 9, 2] limit=4 => 1
//> firstAbove xs=[1, 5, 9, 2] limit=9 => -1
