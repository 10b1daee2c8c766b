"use typeshade";

// A constant base has the answer of a variable one.
export function signs(x: f32): vec2 {
  return vec2((-2.) ** 3, Math.pow(-3., 2.)) * x;
}

//> signs x=1 @tolerance=0.0001 => [-8, 9]
