"use typeshade";

// Only the top-level loops of a kernel function are proved. None of these loops gets a warning.
declare const levels: storage<array<f32>, "read_write">;

// A sized array does not make a kernel function, so this sum is left to right.
export function totalOfFour(xs: array<f32, 4>): f32 {
  let s = 0.;
  for (const x of xs) {
    s += x;
  }
  return s;
}

export function firstPowerAbove(n: u32): u32 {
  let p: u32 = 1;
  while (p <= n) {
    p *= 2;
  }
  return p;
}

@compute([1])
export function runningLevels() {
  for (let i: u32 = 1; i < levels.length; i++) {
    levels[i] += levels[i - 1];
  }
}

// The helper's loop is a part of each iteration.
export function roundUpAll(sizes: array<u32>) {
  for (let i: u32 = 0; i < sizes.length; i++) {
    sizes[i] = firstPowerAbove(sizes[i]);
  }
}

//> totalOfFour xs=[100000000, 1, -100000000, 1] @tier="cpu" => 1
//> roundUpAll sizes=[0, 1, 5, 64, 1000] => sizes=[1, 2, 8, 128, 1024]
