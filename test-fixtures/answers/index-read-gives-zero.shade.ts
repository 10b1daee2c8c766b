"use typeshade";

interface Part { mass: f32; weights: array<f32, 2> }

const PRIMES: array<f32, 3> = [2., 3., 5.];

function prime(k: u32): f32 {
  return PRIMES[k];
}

// The indexes are data, so no call is refused. A read outside gives zero.
export function gather(picks: array<u32>, xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < picks.length; i++) out[i] = xs[picks[i]];
}

export function lookUp(picks: array<u32>, out: array<f32>) {
  for (let i = 0; i < picks.length; i++) out[i] = prime(picks[i]);
}

export function fromLocal(picks: array<i32>, out: array<i32>) {
  for (let i = 0; i < picks.length; i++) {
    const steps: array<i32, 3> = [i32(i) + 10, 20, 30];
    out[i] = steps[picks[i]];
  }
}

// A sized field does not reach into the next element.
export function fromField(picks: array<u32>, parts: array<Part>, out: array<f32>) {
  for (let i = 0; i < picks.length; i++) out[i] = parts[0].weights[picks[i]] + 10. * parts[picks[i]].mass;
}

//> gather picks=[0, 2, 3, 100, 4294967295] xs=[5, 6, 7] out=[9, 9, 9, 9, 9] => out=[5, 7, 0, 0, 0]
//> lookUp picks=[0, 2, 3, 100, 4294967295] out=[9, 9, 9, 9, 9] => out=[2, 5, 0, 0, 0]
//> fromLocal picks=[1, -1, 3, -2147483648] out=[9, 9, 9, 9] => out=[20, 0, 0, 0]
//> fromField picks=[1, 2, 3] parts=[{"mass": 1, "weights": [2, 3]}, {"mass": 4, "weights": [5, 6]}] out=[9, 9, 9]
//|   => out=[43, 0, 0]
