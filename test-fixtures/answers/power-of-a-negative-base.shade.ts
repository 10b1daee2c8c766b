"use typeshade";

export function cubes(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) xs[i] = xs[i] ** 3;
}

// The exponent is whole only at run time.
export function raise(xs: array<f32>, exponent: f32) {
  for (let i = 0; i < xs.length; i++) xs[i] = Math.pow(xs[i], exponent);
}

export function constantExponents(x: f32): vec4 {
  return vec4(pow(x, 2.), pow(x, 5), pow(x, -1.), pow(x, 0.));
}

export function eachLane(v: vec3, exponents: vec3): vec3 {
  return v ** exponents;
}

//> cubes xs=[-2, 3, -0.5, -1] @tolerance=0.0001 => xs=[-8, 27, -0.125, -1]
//> raise xs=[-2, 3, -0.5, -1] exponent=4 @tolerance=0.0001 => xs=[16, 81, 0.0625, 1]
//> raise xs=[-2, 3, -0.5, -1] exponent=7 @tolerance=0.0001 => xs=[-128, 2187, -0.0078125, -1]
//> raise xs=[-2, 3, -0.5, -1] exponent=-3 @tolerance=0.0001 => xs=[-0.125, 0.037037037, -8, -1]
//> raise xs=[-2, 3, -0.5, -1] exponent=0 @tolerance=0.0001 => xs=[1, 1, 1, 1]
//> constantExponents x=-2 @tolerance=0.0001 => [4, -32, -0.5, 1]
//> eachLane v=[-3, -3, 4] exponents=[2, 3, 0.5] @tolerance=0.0001 => [9, -27, 2]
