"use typeshade";

// Loops whose pixels must find their own iteration, or keep their element.

export function everyThird(from: u32, xs: array<u32>) { //: tiers +webgl2
  for (let i = from; i < xs.length; i += 3) {
    xs[i] = i * 10;
  }
}
//> everyThird from=2 xs=[1, 1, 1, 1, 1, 1, 1, 1, 1] => xs=[1, 1, 20, 1, 1, 50, 1, 1, 80]
//> everyThird from=9 xs=[1, 2] => xs=[1, 2]

export function backwards(last: i32, xs: array<i32>) { //: tiers +webgl2
  for (let i = last; i > 0; i -= 2) {
    xs[i] = -xs[i];
  }
}
//> backwards last=4 xs=[1, 2, 3, 4, 5, 6, 7] => xs=[1, 2, -3, 4, -5, 6, 7]

function double(@inout x: f32) {
  x *= 2.;
}

export function readsItsOwnWrite(skip: array<u32>, xs: array<f32>) { //: tiers +webgl2
  for (let i: u32 = 0; i < xs.length; i++) {
    if (skip[i] === 1) {
      continue;
    }
    xs[i] += 1.;
    double(xs[i]);
    xs[i] = xs[i] * xs[i];
  }
}
//> readsItsOwnWrite skip=[0, 1, 0] xs=[1, 2, 3] => xs=[16, 2, 64]

export function upToCount(count: array<u32>, xs: array<u32>) { //: tiers +webgl2
  const n = count[0];
  for (let i: u32 = 0; i < n; i++) {
    xs[i] = n - i;
  }
  xs[0] += 100;
}
//> upToCount count=[2] xs=[0, 0, 0] => xs=[102, 1, 0]
//> upToCount count=[5] xs=[0, 0, 0] => xs=[105, 4, 3]

class Weighted {
  weight: f32;
  at: vec3;
}

export function heights(points: array<Weighted>, up: vec3, out: array<f32>) { //: tiers +webgl2
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = points[i].weight * dot(points[i].at, up);
  }
}
//> heights points=[{"weight": 2, "at": [1, 2, 3]}, {"weight": -1, "at": [4, 5, 6]}] up=[0, 1, 1] out=[0, 0]
//|   => out=[10, -11]

export function halveAndMeasure(xs: array<f32>, counts: array<u32>): f32 { //: tiers +webgl2
  let total = 1.;
  let peak = -100.;
  let positives: u32 = 0;
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] /= 2.;
    total += xs[i];
    peak = max(peak, xs[i]);
    positives += u32(xs[i] > 0.);
  }
  counts[0] = positives;
  return total * peak;
}
//> halveAndMeasure xs=[2, -4, 8] counts=[0] => 16 xs=[1, -2, 4] counts=[2]

export function inTreeOrder(xs: array<f32>): f32 { //: tiers +webgl2
  return xs.reduce((sum, x) => sum + x, 0.);
}
//> inTreeOrder xs=[100000000, 1, -100000000, 1] => 2

export function hasNegative(xs: array<i32>): bool { //: tiers +webgl2
  return xs.some((x) => x < 0);
}
//> hasNegative xs=[1, -2, 3] => true
//> hasNegative xs=[1, 2, 3] => false
