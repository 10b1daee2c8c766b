"use typeshade";

// `%` keeps the sign of its left side, and `mod` that of its right side.
export function remainders(x: f32, y: f32): vec2 {
  return vec2(x % y, mod(x, y));
}

export function repeatCell(p: vec2, period: f32): vec4 {
  let r = p;
  r %= period;
  return vec4(r, mod(p, period));
}

export function tower(a: f32, b: f32, c: f32): f32 {
  return a ** b ** c;
}

export function gamma(c: vec3, g: f32): vec3 {
  return 2. * c ** vec3(g);
}

export function broadcast(v: vec3, k: f32): vec3 {
  return (1. - v) * k + 12. / v - -v;
}

export function grouping(a: f32, b: f32, c: f32): vec4 {
  return vec4(a - (b - c), a - b - c, a / (b * c), -(a + +b));
}

export function tick(t: f32): f32 {
  let x = t;
  x++;
  x *= 3;
  --x;
  return x;
}

export function looseEquality(a: i32, b: f32): vec4b {
  return vec4b(a == 3, a != 3, b == 0.5, (a > 0) === (b > 0.));
}

//> remainders x=5.5 y=2 @tolerance=1e-05 => [1.5, 1.5]
//> remainders x=-5.5 y=2 @tolerance=1e-05 => [-1.5, 0.5]
//> remainders x=5.5 y=-2 @tolerance=1e-05 => [1.5, -0.5]
//> repeatCell p=[-1.25, 7.5] period=3 @tolerance=1e-05 => [-1.25, 1.5, 1.75, 1.5]
//> tower a=2 b=3 c=2 @tolerance=0.001 => 512
//> gamma c=[0.25, 0.5, 1] g=2 @tolerance=0.001 => [0.125, 0.5, 2]
//> broadcast v=[1, 2, -4] k=0.5 @tolerance=1e-05 => [13, 7.5, -4.5]
//> grouping a=12 b=2 c=3 @tolerance=1e-05 => [13, 7, 2, -14]
//> tick t=0.25 => 2.75
//> looseEquality a=3 b=0.5 => [true, false, true, true]
//> looseEquality a=-1 b=0.25 => [false, true, false, false]
