"use typeshade";

interface Rate {
  perDay: f64;
}

function scaled(x: f64, by: f64): f64 {
  return x * by;
}

// In each of these places a literal keeps every digit of the double.
export function literalPlaces(x: f64): vec4f64 {
  const declared: f64 = 0.1;
  const rate: Rate = { perDay: 0.7 };
  return vec4f64(x * declared, x * 0.3, scaled(x, 1.1), x * rate.perDay);
}

export function siderealDay(): f64 {
  return 86164.0905308;
}

// An f32 widens exactly, with its rounding error, and a product of two f32 values is rounded first.
export function widened(x: f64, k: f32): vec3f64 {
  return vec3f64(x * f64(0.1), x * f64(f32(0.1)), x + k * k);
}

// What is left of 0.1 once its f32 has been taken away.
export function tenthLoss(scale: f64): f64 {
  const tenth: f64 = 0.1;
  return (tenth - f32(0.1)) * scale;
}

//> literalPlaces x=123456789.125 @tolerance=1e-12
//|   => [12345678.912500001, 37037036.7375, 135802468.03750002, 86419752.38749999]
//> siderealDay @tolerance=1e-12 => 86164.0905308
//> widened x=1000000000 k=5001 @tolerance=1e-12 => [100000000, 100000001.49011612, 1025010000]
//> tenthLoss scale=10000000000 @tolerance=1e-05 => -14.901161138336505
