"use typeshade";

interface Mark {
  at: u32;
}

// Each function has one mistake, and stands on one line.
export function outsideLoop(x: f32): f32[] { const out: f32[] = []; out.push(x); return out; } //: error unsupported
export function beforeLoop(n: u32): f32[] { const out: f32[] = []; const first = out[0]; for (let i: u32 = 0; i < n; i++) { out.push(1.); } return out; } //: error returned-array
export function deviceRange(ns: u32[]): u32[] { const out: u32[] = []; for (let i: u32 = 0; i < ns[0]; i++) { out.push(i); } return out; } //: error returned-array
export function doubles(n: u32, x: f64): f64[] { const out: f64[] = []; for (let i: u32 = 0; i < n; i++) { out.push(x); } return out; } //: error returned-array
export function someShared(n: u32): Mark[] { const out: Mark[] = []; const gap: Mark = { at: 0 }; for (let i: u32 = 0; i < n; i++) { out.push(gap); out.push({ at: i }); } return out; } //: error returned-array

export function wrongElement(xs: f32[]): u32[] {
  const out: u32[] = [];
  for (const x of xs) {
    out.push(x); //: error type-mismatch
  }
  return out;
}
