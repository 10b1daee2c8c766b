"use typeshade";

interface Crossing {
  t: f32;
  normal?: vec2;
}

let fallbacks: i32 = 0;

function fallback(): f32 {
  fallbacks += 1;
  return 64.;
}

function headroom(x: f32): f32 | undefined {
  if (x > 8.) {
    return undefined;
  }
  return 8. - x;
}

// The result type is inferred, and falling off the end is `undefined`.
function firstAbove(xs: array<f32, 4>, limit: f32) {
  for (let i = 0; i < 4; i++) {
    if (xs[i] > limit) {
      return i;
    }
  }
}

function crossing(y: f32): Crossing | undefined {
  if (y < 0.) {
    return;
  }
  if (y < 1.) {
    return { t: y };
  }
  return { t: y, normal: vec2(0., -1.) };
}

function limited(x: f32, ceiling?: f32): f32 {
  return ceiling === undefined ? x : min(x, ceiling);
}

// A present zero is present, and the right side of `??` runs only when needed.
export function coalesce(x: f32): vec2 {
  const v = headroom(x) ?? fallback();
  return vec2(v, f32(fallbacks));
}

export function search(xs: array<f32, 4>, limit: f32): i32 {
  const i = firstAbove(xs, limit);
  if (i === undefined) {
    return -1;
  }
  return i * 10;
}

export function chained(y: f32): vec3 {
  const c = crossing(y);
  const n = c?.normal;
  let slope = 9.;
  if (c !== undefined && c.normal !== undefined) {
    slope = c.normal.y * c.t;
  }
  return vec3(c?.t ?? -1., n?.y ?? 5., slope);
}

export function omittedArgument(x: f32): vec3 {
  return vec3(limited(x), limited(x, 0.), limited(x, headroom(x)));
}

export function smallestHeadroom(xs: array<f32, 4>): f32 {
  let best: f32 | undefined;
  for (const x of xs) {
    const h = headroom(x);
    if (h === undefined) {
      continue;
    }
    if (best === undefined || h < best) {
      best = h;
    }
  }
  best ??= -1.;
  return best;
}

// An absent value is not equal to zero, and two absent values are equal.
export function equality(a: f32, b: f32): vec2u {
  const p = headroom(a);
  const q = headroom(b);
  return vec2u(p === 0. ? 1 : 0, p === q ? 1 : 0);
}

//> coalesce x=3 => [5, 0]
//> coalesce x=8 => [0, 0]
//> coalesce x=9 => [64, 1]
//> search xs=[5, 1, 7, 9] limit=4 => 0
//> search xs=[5, 1, 7, 9] limit=6 => 20
//> search xs=[5, 1, 7, 9] limit=9 => -1
//> chained y=-1 => [-1, 5, 9]
//> chained y=0 => [0, 5, 9]
//> chained y=2.5 => [2.5, -1, -2.5]
//> omittedArgument x=6 => [6, 0, 2]
//> omittedArgument x=12 => [12, 0, 12]
//> smallestHeadroom xs=[9, 2, 7.5, 20] => 0.5
//> smallestHeadroom xs=[1, 8, 3, 9] => 0
//> smallestHeadroom xs=[9, 10, 11, 12] => -1
//> equality a=8 b=9 => [1, 0]
//> equality a=9 b=10 => [0, 1]
//> equality a=2 b=2 => [0, 1]
//> equality a=9 b=8 => [0, 0]
