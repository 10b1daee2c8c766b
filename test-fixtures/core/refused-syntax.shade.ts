"use typeshade";

// A parse error stays local: the type error below is reported too.
export function offset(x: f32): f32 {
  const y = x + ; //: error syntax
  return y;
}

export function mismatch(x: f32, i: i32): f32 {
  return x + i; //: error type-mismatch
}
