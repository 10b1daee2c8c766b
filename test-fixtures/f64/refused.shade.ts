"use typeshade";

export function noCeil(x: f64): f64 {
  return ceil(x); //: error math-argument
}

export function noVectorRoot(v: vec2f64): vec2f64 {
  return sqrt(v); //: error math-argument
}

export function noRemainder(x: f64, y: f64): f64 {
  return x % y; //: error type-mismatch
}

export function noDirectInteger(x: f64): i32 {
  return i32(x); //: error type-mismatch
}

export function noImplicitNarrowing(x: f64): f32 {
  return x; //: error type-mismatch
}

export function noIntegerOperand(x: f64, n: i32): f64 {
  return x * n; //: error type-mismatch
}

export function noLaneWrite(v: vec2f64, x: f64): vec2f64 {
  let w = v;
  w.x = x; //: error assign-target
  return w;
}

export function noVariableLane(v: vec3f64, i: u32): f64 {
  return v[i]; //: error type-mismatch
}

export function noOblongMatrix(m: mat2x3<f64>): void {} //: error matrix-shape

@fragment export function noVarying(@location(0) depth: f64): vec4 { return vec4(1.); } //: error f64-entry-io
