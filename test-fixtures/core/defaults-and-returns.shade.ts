"use typeshade";

const BIAS: f32 = 0.25;

function unitWeight(): f32 {
  return 2.;
}

function weigh(x: f32, weight: f32 = unitWeight(), bias: f32 = BIAS): f32 {
  return x * weight + bias;
}

function share(total: i32, parts: i32 = 4): i32 {
  return total / parts;
}

export function omitted(x: f32): vec4 {
  return vec4(weigh(x), weigh(x, 3.), weigh(x, 3., 1.), f32(share(10)));
}

// The default reads the module's BIAS, not this local.
export function shadowedDefault(x: f32): f32 {
  const BIAS = 100.;
  return weigh(x) + BIAS;
}

// Both helpers are declared below, with no return type.
export function callsAhead(p: vec2, n: u32): vec3 {
  return vec3(perpendicular(p).yx, f32(predecessor(n) / 2));
}

function perpendicular(p: vec2) {
  return vec2(-p.y, p.x) * 2.;
}

// The first return makes this a u32, and the literal follows it.
function predecessor(n: u32) {
  if (n > 0) {
    return n - 1;
  }
  return 7;
}

function luma(c: vec3): f32;
function luma(c: vec3): f32 {
  return dot(c, vec3(0.25, 0.5, 0.25));
}

export function overloaded(c: vec3): f32 {
  return luma(c);
}

//> omitted x=5 => [10.25, 15.25, 16, 2]
//> shadowedDefault x=1 => 102.25
//> callsAhead p=[1, 3] n=6 => [2, -6, 2]
//> callsAhead p=[1, 3] n=0 => [2, -6, 3]
//> overloaded c=[4, 2, 8] => 4
