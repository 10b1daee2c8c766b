"use typeshade";

export function then(x: f32): f32 { //: warning reserved-name "takes it for a promise"
  return x;
}
