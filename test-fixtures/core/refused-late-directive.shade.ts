const HALF_TURN: f32 = 180.;
"use typeshade"; //: error misplaced-directive

// The rest of the file is still checked.
export function turns(angle: i32): f32 {
  return angle / HALF_TURN; //: error type-mismatch
}
