"use typeshade";

export function range(xs: array<f32>): vec2 {
  let low = Infinity;
  let high = -Infinity;
  for (const x of xs) {
    low = min(low, x);
    high = max(high, x);
  }
  return vec2(low, high);
}

export function blankNegatives(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    if (xs[i] < 0.) xs[i] = NaN;
  }
}

export function isUnbounded(x: f32): bool {
  return x === Infinity;
}

//> range xs=[3, -2, 8] => [-2, 8]
//> range xs=[] => ["Infinity", "-Infinity"]
//> blankNegatives xs=[1, -1, 2] => xs=[1, "NaN", 2]
//> isUnbounded x="Infinity" => true
//> isUnbounded x=3e+38 => false
