"use typeshade";

interface Spring {
  at: f32;
  speed: f32;
}

let energy: f32 = 10.;

function order(@inout a: i32, @inout b: i32): void {
  if (a <= b) {
    return;
  }
  const t = a;
  a = b;
  b = t;
}

function split(x: f32, @out whole: i32, @out rest: f32): void {
  whole = i32(x);
  rest = x - f32(whole);
}

function damp(@inout x: f32, k: f32): void {
  x *= k;
}

function advance(@inout s: Spring, dt: f32): void {
  s.at += s.speed * dt;
  damp(s.speed, 0.5);
}

function flip(@inout v: vec2): void {
  v = v.yx;
  v.x = -v.x;
}

function storeAndMove(@inout slot: i32, @inout cursor: i32): void {
  cursor++;
  slot = 99;
}

export function sortThree(v: vec3i): vec3i {
  let a = v.x;
  let b = v.y;
  let c = v.z;
  order(a, b);
  order(b, c);
  order(a, b);
  return vec3i(a, b, c);
}

export function outAssigns(x: f32): vec2 {
  let whole: i32;
  let rest: f32;
  split(x, whole, rest);
  return vec2(f32(whole), rest);
}

export function throughElement(springs: array<Spring, 2>, i: u32): array<Spring, 2> {
  let copy = structuredClone(springs);
  advance(copy[i], 2.);
  return copy;
}

// One function is handed a local and a module variable.
export function twoAddressSpaces(x: f32): vec2 {
  let local = x;
  damp(local, 0.25);
  damp(energy, 0.5);
  return vec2(local, energy);
}

export function matrixColumn(m: mat2): mat2 {
  let r = m;
  flip(r[1]);
  return r;
}

// The element is chosen before the callee moves the index.
export function placeIsFixed(): array<i32, 3> {
  let xs: array<i32, 3> = [0, 0, 0];
  let i: i32 = 0;
  storeAndMove(xs[i], i);
  xs[2] = i;
  return xs;
}

//> sortThree v=[3, -1, 2] => [-1, 2, 3]
//> sortThree v=[9, 8, 7] => [7, 8, 9]
//> outAssigns x=-2.75 => [-2, -0.75]
//> throughElement springs=[{"at": 0, "speed": 1}, {"at": 10, "speed": 4}] i=1
//|   => [{"at": 0, "speed": 1}, {"at": 18, "speed": 2}]
//> twoAddressSpaces x=8 => [2, 5]
//> matrixColumn m=[1, 2, 3, 4] => [1, 2, -4, 3]
//> placeIsFixed => [99, 0, 1]
