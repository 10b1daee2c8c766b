"use typeshade";

const Infinity = 1e6;

function f32(x: f32): f32 {
  return x + 1;
}

function isNaN(x: f32): bool {
  return x === -999.;
}

//> own x=-999 => [2, 1000000, 6]
export function own(x: f32): vec3 {
  const vec2 = (a: f32, b: f32): f32 => a * b;
  return vec3(f32(1.), isNaN(x) ? Infinity : x, vec2(2., 3.));
}
