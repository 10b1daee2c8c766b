"use typeshade";

const COUNT = 8.5;

function takesSigned(n: i32): i32 {
  return n;
}

function takesFloat(x: f32): f32 {
  return x;
}

function floatIndex(xs: array<f32, 4>): f32 {
  let i = 0.;
  return xs[i]; //: error type-mismatch
}

function floatConstant(n: u32): u32 {
  return n * COUNT; //: error type-mismatch
}

function negativeUnsigned(): u32 {
  return -1; //: error type-mismatch
}

function tooLarge(): i32 {
  const big: i32 = 2147483648; //: error type-mismatch
  return big;
}

function fraction(): i32 {
  let n: i32 = 1.5; //: error type-mismatch
  return n;
}

// A whole float is an integer in a declaration, and nowhere else.
function wholeFloatReturned(): u32 {
  return 2.; //: error type-mismatch
}

function wholeFloatPassed(): i32 {
  return takesSigned(2.); //: error type-mismatch
}

function negativeLane(): vec2u {
  return vec2u(1, -1); //: error type-mismatch
}

function usesDisagree(): f32 { let k = 3; return f32(takesSigned(k)) + takesFloat(k); } //: error type-mismatch

function pastFloatRange(x: f32): f32 {
  return x * 1e39; //: error type-mismatch
}

function castOutOfRange(): u32 {
  return u32(-2.); //: error type-mismatch
}
