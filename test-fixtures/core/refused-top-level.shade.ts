"use typeshade";

const LIMIT: i32 = 4;
const UP = vec3(0., 1., 0.);

function twice(x: f32): f32 {
  return x * 2.;
}

twice(1.); //: error top-level
if (LIMIT > 2) {} //: error top-level
var legacy = 1.; //: error top-level

const CALLED: f32 = twice(2.); //: error invalid-constant
const SWITCH_ON: bool = 2; //: error type-mismatch
const HEIGHT = vec3(UP.y, 0., 0.); //: error invalid-constant
const STEPS: i32 = floor(2.5); //: error type-mismatch
const NEGATIVE: u32 = -4; //: error type-mismatch
const LIMIT: i32 = 5; //: error duplicate-name

let running: f32 = twice(3.); //: error module-variable

enum Label { Title = "title" } //: error type-mismatch

// CALLED was refused above, and a use of it adds nothing.
export function scaled(x: f32): f32 {
  return x * CALLED;
}
