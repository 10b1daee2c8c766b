"use typeshade";

// 2^24 + 1 rounds back to 2^24, so these sums show their order.

//> threeLevels count=[0] n=70000 => 16847104
export function threeLevels(count: array<u32>, n: u32): f32 {
  let sum = 0.;
  for (let i: u32 = 0; i < n; i++) {
    sum += i % 35000 === 1 ? 8388608. : i < 69890 ? 1. : 0.;
  }
  return sum;
}

//> halvesArePaired xs=[16777216, 1, -16777216, 1] => 2.5
export function halvesArePaired(xs: array<f32>): f32 {
  let sum = 0.5;
  for (const x of xs) {
    if (x === 0.) {
      continue;
    }
    sum += x;
  }
  return sum;
}

//> binsHaveTheSameOrder keys=[0, 0, 0, 0, 7] xs=[16777216, 1, -16777216, 1, 5] bins=[0.5, 3] @tier="cpu"
//|   => bins=[2.5, 3]
export function binsHaveTheSameOrder(keys: array<u32>, xs: array<f32>, bins: array<f32>) {
  for (let i: u32 = 0; i < keys.length; i++) { //: warning write-own-element
    bins[keys[i]] += xs[i];
  }
}
