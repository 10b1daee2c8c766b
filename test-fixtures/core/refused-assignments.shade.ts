"use typeshade";

interface Ball {
  at: vec2;
  radius: f32;
}

const GRAVITY: f32 = 9.8;
const UNIT: Ball = { at: vec2(0.), radius: 1. };

function localConst(x: f32): f32 {
  const y = x * 2.;
  y += 1.; //: error read-only-write
  return y;
}

function moduleConst(x: f32): f32 {
  GRAVITY = x; //: error read-only-write
  return x;
}

function constVectorCopy(b: Ball): vec2 {
  const at = b.at;
  at.x = 1.; //: error read-only-write
  return at;
}

function intoModuleConst(): f32 {
  const same = UNIT;
  same.radius = 2.; //: error read-only-write
  return same.radius;
}

function vectorParameter(p: vec2): vec2 {
  p.x = 0.; //: error assign-target
  return p;
}

function repeatedComponent(c: vec4): vec4 {
  let r = c;
  r.rrg = vec3(0.); //: error assign-target
  return r;
}

function stepVector(v: vec2i): vec2i {
  let r = v;
  r++; //: error assign-target
  return r;
}

function otherType(i: i32): f32 {
  let x = 0.;
  x = i; //: error type-mismatch
  return x;
}

function oneBranch(c: bool): f32 {
  let x: f32;
  if (c) {
    x = 1.;
  }
  return x; //: error unassigned-read
}

function onlyInLoop(n: i32): i32 {
  let last: i32;
  for (let i = 0; i < n; i++) {
    last = i;
  }
  return last; //: error unassigned-read
}

// Writing one component reads the vector.
function partFirst(): void {
  let v: vec2;
  v.x = 1.; //: error unassigned-read
}
