"use typeshade";

// Only an exported function may take an array with no size.
function firstOf(xs: array<f32>): f32 { //: error function-shape
  return 0.;
}

export function replaceWhole(xs: array<f32>, ys: array<f32>) {
  ys = xs; //: error assign-target
}

export function withOptional(xs: array<f32>, gain?: f32) { //: error function-shape
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = 0.;
  }
}

export function clearAll(xs: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = 0.;
  }
}

// Only the host calls a kernel function.
export function clearThrough(xs: array<f32>) {
  clearAll(xs); //: error unsupported
}

export function wrongElement(xs: array<f32>, out: array<u32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[i]; //: error type-mismatch
  }
}
