"use typeshade";

interface Cell {
  heat: f32;
}

// Each function has one mistake, and stands on one line.
function inHelper(n: u32): f32[] { const out = new Float32Array(n); return out; } //: error returned-array
export function lengthFromElement(ns: u32[]): f32[] { const out = new Float32Array(ns[0]); return out; } //: error returned-array
export function fillFromElement(xs: f32[]): f32[] { const out = new Array(xs.length).fill(xs[0]); return out; } //: error returned-array
export function doubles(n: u32, x: f64): f64[] { const out = new Array(n).fill(x); return out; } //: error returned-array
export function afterLoop(xs: f32[]): f32[] { for (let i: u32 = 0; i < xs.length; i++) { xs[i] = 0; } const out = new Float32Array(xs.length); return out; } //: error returned-array
export function notReturned(xs: f32[]) { const spare = new Float32Array(xs.length); for (let i: u32 = 0; i < xs.length; i++) { xs[i] = spare[i]; } } //: error returned-array
export function pushed(n: u32): f32[] { const out = new Float32Array(n); for (let i: u32 = 0; i < n; i++) { out.push(1.); } return out; } //: error returned-array
export function renamed(n: u32): f32[] { const out = new Float32Array(n); const same = out; return out; } //: error returned-array
export function oneObjectTwice(n: u32, hot: Cell): Cell[] { const out = new Array(n).fill({ heat: 0 }); for (let i: u32 = 0; i < n; i++) { out[i] = hot; } return out; } //: error returned-array
export function intoSharedFill(n: u32): Cell[] { const out = new Array(n).fill({ heat: 0 }); for (let i: u32 = 0; i < n; i++) { out[i].heat = 1; } return out; } //: error returned-array
export function filtered(xs: f32[]): f32[] { return xs.filter((x) => x > 0); } //: error unsupported
