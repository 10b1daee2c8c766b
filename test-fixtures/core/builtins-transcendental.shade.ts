"use typeshade";

export function circular(x: f32): array<f32, 6> {
  return [sin(x), cos(x), tan(x), asin(x), acos(x), atan(x)];
}

export function hyperbolic(x: f32): array<f32, 6> {
  return [sinh(x), cosh(x), tanh(x), asinh(x), acosh(x + 1.), atanh(x)];
}

export function bearing(p: vec2): vec3 {
  return vec3(atan2(p.y, p.x), atan(p.y, p.x), Math.atan2(p.y, p.x));
}

export function powers(x: f32): array<f32, 7> {
  return [exp(x), exp2(x), log(x), log2(x), sqrt(x), inverseSqrt(x), pow(x, 1.5)];
}

export function expanded(x: f32): array<f32, 6> {
  return [log10(x), log1p(x), expm1(x), cbrt(x), hypot(x, 6.), hypot(x, 4., 1.)];
}

export function viaMath(x: f32): array<f32, 7> {
  return [
    Math.abs(x),
    Math.round(x),
    Math.trunc(x),
    Math.sign(x),
    Math.max(x, -1.),
    Math.fround(x),
    Math.sqrt(Math.ceil(-x)),
  ];
}

export function constants(): array<f32, 8> {
  return [PI, TAU, Math.PI, LN2, LN10, LOG2E, Math.SQRT2, Math.SQRT1_2];
}

export function angles(v: vec2): vec4 {
  return vec4(radians(v), degrees(v));
}

//> circular x=0.5 @tolerance=0.001 => [0.47942555, 0.87758255, 0.5463025, 0.5235988, 1.0471976, 0.4636476]
//> circular x=-0.75 @tolerance=0.001 => [-0.6816388, 0.73168886, -0.93159646, -0.8480621, 2.4188583, -0.6435011]
//> hyperbolic x=0.5 @tolerance=0.001 => [0.5210953, 1.127626, 0.46211717, 0.4812118, 0.9624236, 0.54930615]
//> bearing p=[-1, 2] @tolerance=0.001 => [2.0344439, 2.0344439, 2.0344439]
//> bearing p=[-3, -1] @tolerance=0.001 => [-2.819842, -2.819842, -2.819842]
//> powers x=2.25 @tolerance=0.001 => [9.487736, 4.7568283, 0.8109302, 1.169925, 1.5, 0.6666667, 3.375]
//> expanded x=8 @tolerance=0.001 => [0.90309, 2.1972246, 2979.958, 2, 10, 9]
//> viaMath x=-3.75 @tolerance=1e-05 => [3.75, -4, -3, -1, -1, -3.75, 2]
//> constants => [3.1415927, 6.2831855, 3.1415927, 0.6931472, 2.3025851, 1.442695, 1.4142135, 0.70710677]
//> angles v=[90, -1.5] @tolerance=1e-05 => [1.5707964, -0.02617994, 5156.62, -85.94367]
