"use typeshade";

// At these sizes the fraction, and often the units, live in the low word.
export function wholeParts(x: f64): vec4f64 {
  return vec4f64(floor(x), fract(x), round(x), abs(x));
}

export function ordering(a: f64, b: f64): array<bool, 6> {
  return [a < b, a <= b, a > b, a >= b, a === b, a !== b];
}

export function gapBetween(a: f64, b: f64): f64 {
  return max(a, b) - min(a, b);
}

export function partWay(a: f64, b: f64, t: f32): f64 {
  return mix(a, b, t) - a;
}

//> wholeParts x=1000000000.25 @tolerance=1e-12 => [1000000000, 0.25, 1000000000, 1000000000.25]
//> wholeParts x=999999999.75 @tolerance=1e-12 => [999999999, 0.75, 1000000000, 999999999.75]
//> wholeParts x=-1000000000.75 @tolerance=1e-12 => [-1000000001, 0.25, -1000000001, 1000000000.75]
//> wholeParts x=1000000002.5 @tolerance=1e-12 => [1000000002, 0.5, 1000000002, 1000000002.5]
//> wholeParts x=1000000003.5 @tolerance=1e-12 => [1000000003, 0.5, 1000000004, 1000000003.5]
//> wholeParts x=-1000000000.5 @tolerance=1e-12 => [-1000000001, 0.5, -1000000000, 1000000000.5]
//> wholeParts x=2.5000000009313226 @tolerance=1e-12 => [2, 0.5000000009313226, 3, 2.5000000009313226]
//> ordering a=1000000001 b=1000000002 => [true, true, false, false, false, true]
//> ordering a=1000000000.5 b=1000000000.5 => [false, true, false, true, true, false]
//> ordering a=-1000000001 b=-1000000002 => [false, false, true, true, false, true]
//> gapBetween a=1000000007.5 b=1000000001.25 => 6.25
//> partWay a=1000000001 b=1000000009 t=0.25 => 2
