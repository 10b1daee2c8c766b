"use typeshade";

const HUGE = 1e40;

function twoDemands(n: u32, x: f32): void {
  let count = 0;
  count += n;
  count += x; //: error type-mismatch "annotate it"
}

function misfits(): void {
  const a: u32 = -1; //: error type-mismatch "-1 does not fit `u32`"
  const b: i32 = 3 / 2; //: error type-mismatch "1.5 does not fit"
  const c: i32 = -1.; //: error type-mismatch "is a float"
  const d = u32(-2.); //: error type-mismatch
  const e: f32 = HUGE; //: error type-mismatch "1e40"
  const f: f32 = HUGE / 1e30;
  const g = 1 / 0; //: error invalid-constant "divides by zero"
}

function silentTruncation(xs: array<f32, 8>): f32 {
  let at = 7;
  const x = xs[at];
  return x + xs[at / 2]; //: error type-mismatch "would truncate"
}

function negatedLater(n: u32): u32 {
  let step = 2;
  const back = -step; //: error type-mismatch "does not take `u32`"
  return n + step;
}

function mixes(n: u32, x: f32, v: vec3): void {
  const a = n * x; //: error type-mismatch "write `f32(…)`"
  const b = clamp(v, 0., 1.); //: error math-argument "write `vec3(…)`"
  const c = sin(n); //: error math-argument "write `f32(…)`"
  const d = vec3(x, x); //: error argument-count "3 components, not 2"
  if (n) return; //: error type-mismatch "truthy"
}
