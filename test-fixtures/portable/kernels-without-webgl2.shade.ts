"use typeshade";

interface Spring {
  rest: f32;
  stiffness: f32;
}

export function total(xs: array<f32>): f32 { //: tiers +webgpu -webgl2 +cpu
  let s = 0.;
  for (const x of xs) {
    s += x;
  }
  return s;
}

export function countKeys(keys: array<u32>, counts: array<u32>) { //: tiers +webgpu -webgl2 +cpu
  for (const k of keys) {
    counts[k] += 1;
  }
}

export function twoOutputs(xs: array<f32>, lo: array<f32>, hi: array<f32>) { //: tiers +webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    lo[i] = floor(xs[i]);
    hi[i] = floor(xs[i]) + 1.;
  }
}

export function shiftedByOne(xs: array<f32>, out: array<f32>) { //: tiers +webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i + 1] = xs[i];
  }
}

export function byRows(w: u32, h: u32, out: array<u32>) { //: tiers +webgpu -webgl2 +cpu
  for (let y: u32 = 0; y < h; y++) {
    for (let x: u32 = 0; x < w; x++) {
      out[y * w + x] = x + y;
    }
  }
}

export function dim(colours: array<vec4>) { //: tiers +webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < colours.length; i++) {
    colours[i] = colours[i] * 0.5;
  }
}

export function stiffen(springs: array<Spring>) { //: tiers +webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < springs.length; i++) {
    springs[i].stiffness *= 2.;
  }
}

// A value parameter that is neither a number nor a vector.
export function forces(spring: Spring, xs: array<f32>, out: array<f32>) { //: tiers +webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = (spring.rest - xs[i]) * spring.stiffness;
  }
}

export function offsetAll(by: f64, xs: array<f64>) { //: tiers +webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = xs[i] + by;
  }
}

// One loop that WebGL2 cannot draw takes the whole function away from it.
export function squareThenPeak(xs: array<f32>): f32 { //: tiers +webgpu -webgl2 +cpu
  let peak = 0.;
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = xs[i] * xs[i];
  }
  for (const x of xs) {
    peak = max(peak, x);
  }
  return peak;
}

export function anyNegative(xs: array<f32>): bool { //: tiers +webgpu -webgl2 +cpu
  return xs.some((x) => x < 0.);
}

// There is no loop to draw.
export function resetCursor(cursor: array<u32>) { //: tiers +webgpu -webgl2 +cpu
  cursor[0] = 0;
}
