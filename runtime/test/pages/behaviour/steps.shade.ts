"use typeshade";

// `arrays.shade.ts` has a struct of this shape, and a fused shader must take the two as one.
interface Weight {
  position: vec3;
  mass: f32;
}

function bend(x: f32): f32 {
  return x * x;
}

export function square(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = bend(xs[i]);
  }
}

export function offset(by: f32, xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[i] + by;
  }
}

export function heights(weights: array<Weight>, out: array<f32>) {
  for (let i: u32 = 0; i < weights.length; i++) {
    out[i] = weights[i].position.y;
  }
}

export function reverse(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[xs.length - 1 - i];
  }
}

export function copySome(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    if (xs[i] > 4.) {
      continue;
    }
    out[i] = xs[i];
  }
}

@workgroup_size([32])
export function copyNarrowly(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[i];
  }
}

@workgroup_size([1])
export function copyOneByOne(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[i];
  }
}

export function diffuse(steps: u32, cells: array<u32>, next: array<u32>) {
  for (let t = 0; t < steps; t++) {
    for (let i = 0; i < cells.length; i++) next[i] = cells[(i + 1) % cells.length] + t;
    for (let i = 0; i < cells.length; i++) cells[i] = next[i];
  }
}
