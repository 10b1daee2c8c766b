"use typeshade";

export function roundings(x: f32): array<f32, 5> {
  return [floor(x), ceil(x), trunc(x), round(x), fract(x)];
}

export function signs(x: f32, i: i32): vec4 {
  return vec4(sign(x), abs(x), f32(sign(i)), saturate(x));
}

// Only min and max take a scalar beside a vector.
export function limits(v: vec3): array<vec3, 3> {
  return [max(v, 0.), min(v, 1.), clamp(v, vec3(-1.), vec3(0.5))];
}

export function unsignedLimits(a: u32, v: vec2u): vec4u {
  return vec4u(max(a, 1), clamp(a, 2, 9), min(v, a));
}

export function blends(a: vec2, b: vec2, t: f32): vec4 {
  return vec4(mix(a, b, t), mix(a, b, vec2(0., t)));
}

export function edges(x: f32): vec3 {
  return vec3(step(1., x), smoothstep(0., 4., x), fma(x, 3., 1.));
}

export function scaleByTwos(x: f32, e: i32): vec2 {
  return vec2(ldexp(x, e), ldexp(x, 3));
}

export function integerDot(a: vec3i, b: vec3i): i32 {
  return dot(a, b);
}

//> roundings x=2.5 => [2, 3, 2, 2, 0.5]
//> roundings x=3.5 => [3, 4, 3, 4, 0.5]
//> roundings x=-2.5 => [-3, -2, -2, -2, 0.5]
//> roundings x=-1.25 => [-2, -1, -1, -1, 0.75]
//> signs x=-0.5 i=7 => [-1, 0.5, 1, 0]
//> signs x=0 i=0 => [0, 0, 0, 0]
//> signs x=3 i=-7 => [1, 3, -1, 1]
//> limits v=[-2, 0.25, 3] => [[0, 0.25, 3], [-2, 0.25, 1], [-1, 0.25, 0.5]]
//> unsignedLimits a=0 v=[5, 6] => [1, 2, 0, 0]
//> unsignedLimits a=4000000000 v=[5, 4294967295] => [4000000000, 9, 5, 4000000000]
//> blends a=[0, 10] b=[4, 20] t=0.25 @tolerance=1e-05 => [1, 12.5, 0, 12.5]
//> blends a=[0, 10] b=[4, 20] t=1.5 @tolerance=1e-05 => [6, 25, 0, 25]
//> edges x=1 @tolerance=1e-05 => [1, 0.15625, 4]
//> edges x=0.5 @tolerance=1e-05 => [0, 0.04296875, 2.5]
//> edges x=6 @tolerance=1e-05 => [1, 1, 19]
//> scaleByTwos x=1.5 e=-2 => [0.375, 12]
//> integerDot a=[1, -2, 3] b=[4, 5, -6] => -24
