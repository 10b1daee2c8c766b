"use typeshade";

const Infinity = 1e6;

interface mat2 {
  scale: f32;
}

//> ownType m={"scale": 3} => 3
export function ownType(m: mat2): f32 {
  return m.scale;
}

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
