"use typeshade";

function signed(x: i32): i32 {
  return x;
}

function unsigned(x: u32): u32 {
  return x;
}

export function twoTypes(x: f32, n: u32): f32 { const mixed = [x, n]; return 0; } //: error type-mismatch
export function twoUses(): i32 { const steps = [1, 2]; return signed(steps[0]) + i32(unsigned(steps[1])); } //: error type-mismatch
export function holes(): f32 { const row = new Array(4); return 0; } //: error unsupported
export function runtimeLength(n: u32): f32 { const row = new Float32Array(n); return row[0]; } //: error returned-array

export function pastTheEnd(): f32 {
  const row = new Float32Array(4);
  return row[4]; //: error index-out-of-range
}

const FIXED = [1., 2.] as const;

export function changeConstant() {
  FIXED[0] = 3; //: error read-only-write
}
