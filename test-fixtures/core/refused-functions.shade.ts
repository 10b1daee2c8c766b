"use typeshade";

function factorial(n: u32): u32 {
  if (n < 2) {
    return 1;
  }
  return n * factorial(n - 1); //: error recursion
}

// One cycle is one diagnostic.
function ping(n: i32): i32 { return pong(n); } function pong(n: i32): i32 { return ping(n); } //: error recursion

function inDeadCode(x: f32): f32 {
  if (false) {
    return inDeadCode(x); //: error recursion
  }
  return x;
}

function restOf(...xs: array<f32, 2>): f32 { //: error function-shape
  return 0.;
}

function dependentDefault(w: f32, h: f32 = w): f32 { //: error function-shape
  return w;
}

declare function fromOutside(x: f32): f32; //: error function-shape

function bareReturn(x: f32): f32 {
  if (x < 0.) {
    return; //: error missing-return
  }
  return x;
}

function twoReturnTypes(x: f32) {
  if (x < 0.) {
    return x;
  }
  return vec2(x); //: error type-mismatch
}

function nothing(): void {}

function keepsNothing(): void {
  const result = nothing(); //: error type-mismatch
}

function droppedValue(x: f32): void {
  vec2(x, x); //: error unsupported
}

function functionScoped(x: f32): f32 {
  var y = x; //: error host-statement
  return y;
}

function throws(x: f32): f32 {
  if (x < 0.) {
    throw new Error("negative"); //: error host-statement
  }
  return x;
}

function spreadsList(xs: array<f32, 2>): f32 {
  const ys: array<f32, 3> = [...xs, 1.]; //: error host-statement
  return ys[0];
}
