"use typeshade";

const NONE: i32 = 0;
const WORD: u32 = 32;

function zeroLiteral(x: f32): f32 {
  return x / 0.; //: error invalid-constant
}

function zeroConstant(i: i32): i32 {
  let r = i;
  r %= NONE; //: error invalid-constant
  return r;
}

function oneZeroLane(v: vec2): vec2 {
  return v / vec2(2., 0.); //: error invalid-constant
}

function wideShift(u: u32): u32 {
  return u << WORD; //: error invalid-constant
}

function foldedShift(u: u32): u32 {
  return u >> (30 + 5); //: error invalid-constant
}

function crossedClamp(x: f32): f32 {
  return clamp(x, 1., -1.); //: error invalid-constant
}

function outsideDomain(x: f32): f32 {
  return x + sqrt(-4.); //: error invalid-constant
}

function equalEdges(x: f32): f32 {
  return smoothstep(0.5, 0.5, x); //: error invalid-constant
}

function pastArray(xs: array<f32, 3>): f32 {
  return xs[3]; //: error index-out-of-range
}

function pastVector(v: vec2): f32 {
  return v[2]; //: error index-out-of-range
}

// Three columns of four rows.
function pastColumns(m: mat3x4): vec4 {
  return m[3]; //: error index-out-of-range
}
