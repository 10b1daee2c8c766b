"use typeshade";

class Cache {
  entry: f32 | undefined;
  clear(): void {
    this.entry = undefined;
  }
  size(): f32 {
    return 1.;
  }
}

interface Fog {
  density: f32;
  tint?: vec3;
}

declare const fog: uniform<Fog>; //: error unknown-type

let remembered: f32 | undefined; //: error unknown-type

function takesUndefined(v: f32 | undefined): f32 {
  return v ?? 0.;
}

export function notNarrowed(v: f32 | undefined): f32 {
  return v * 2.; //: error type-mismatch
}

export function asCondition(v: f32 | undefined): f32 {
  if (v) { return 1.; } //: error type-mismatch
  return 0.;
}

export function asserted(v: f32 | undefined): f32 {
  return v!; //: error type-mismatch
}

export function oneStateLeft(v: f32 | null | undefined): f32 {
  if (v === undefined) {
    return 0.;
  }
  return v; //: error type-mismatch
}

export function nullForUndefined(v: f32 | null): f32 {
  return takesUndefined(v); //: error type-mismatch
}

export function alwaysThere(x: f32): bool {
  return x === undefined; //: error type-mismatch
}

export function storedTest(v: f32 | undefined): f32 {
  const there = v !== undefined;
  if (there) {
    return v; //: error type-mismatch
  }
  return 0.;
}

export function elementNeverNarrows(xs: array<f32 | undefined, 2>): f32 {
  if (xs[0] !== undefined) {
    return xs[0]; //: error type-mismatch
  }
  return 0.;
}

export function clearedByChangingCall(x: f32): f32 {
  let c = new Cache();
  c.entry = x;
  const before = c.entry * 2.;
  c.clear();
  return before + c.entry; //: error type-mismatch
}

export function optionalCall(c: Cache | undefined): void {
  const n = c?.size(); //: error unsupported
}

export function nullLocalUnassigned(): f32 {
  let v: f32 | null;
  return v ?? 0.; //: error unassigned-read
}

export function requiredAfterOptional(a?: f32, b: f32): void {} //: error function-shape

export function optionalWithDefault(a?: f32 = 1.): void {} //: error function-shape
