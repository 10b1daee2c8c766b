"use typeshade";

interface Point {
  x: f32;
  y: f32;
}

function floatAndInteger(x: f32, i: i32): f32 {
  return x * i; //: error type-mismatch
}

function signedAndUnsigned(i: i32, u: u32): bool {
  return i < u; //: error type-mismatch
}

function twoSizes(a: vec3, b: vec4): vec3 {
  return a + b; //: error type-mismatch
}

function matrixSize(m: mat4, p: vec3): vec4 {
  return m * p; //: error type-mismatch
}

function sameShapeProduct(a: mat3x2, b: mat3x2): mat3x2 {
  return a * b; //: error type-mismatch
}

function floatBits(x: f32, y: f32): f32 {
  return x & y; //: error type-mismatch
}

function boolSum(a: bool, b: bool): bool {
  return a + b; //: error type-mismatch
}

function structEquality(a: Point, b: Point): bool {
  return a === b; //: error type-mismatch
}

function vectorAnd(a: vec2b, b: vec2b): vec2b {
  return a && b; //: error type-mismatch
}

function truthy(x: f32): f32 {
  if (x) return 1.; //: error type-mismatch
  return 0.;
}

function castOfVector(v: vec3): f32 {
  return f32(v); //: error type-mismatch
}

function negateUnsigned(u: u32): u32 {
  return -u; //: error type-mismatch
}

function integerPower(a: i32, b: i32): i32 {
  return a ** b; //: error type-mismatch
}

function scalarShiftOfVector(v: vec2u, n: u32): vec2u {
  return v << n; //: error type-mismatch
}

function tripleShift(u: u32): u32 {
  return u >>> 3; //: error unsupported
}
