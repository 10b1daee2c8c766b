"use typeshade";

// WebGL2 takes a function whose every loop writes one array of f32, i32 or u32 at exactly i.
export function gain(k: f32, xs: array<f32>) { //: tiers +webgpu +webgl2 +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = xs[i] * k;
  }
}

// Other arrays are read at any index.
export function gather(order: array<u32>, xs: array<i32>, out: array<i32>) { //: tiers +webgpu +webgl2 +cpu
  for (let i: u32 = 0; i < order.length; i++) {
    out[i] = xs[order[i]];
  }
}

// A value parameter may be a vector.
export function plane(coefficients: vec3, w: u32, out: array<f32>) { //: tiers +webgpu +webgl2 +cpu
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = dot(coefficients, vec3(f32(i % w), f32(i / w), 1.));
  }
}

export function maskOut(mask: array<u32>, xs: array<u32>) { //: tiers +webgpu +webgl2 +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    if (mask[i] === 1) {
      continue;
    }
    xs[i] = 0;
  }
}

// Two loops, each with one array of its own.
export function twoPasses(xs: array<f32>, ys: array<f32>) { //: tiers +webgpu +webgl2 +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    ys[i] = xs[i] + 1.;
  }
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = ys[i] * 2.;
  }
}

// WebGL2 has no workgroup, and ignores the size.
@workgroup_size([128])
export function negate(xs: array<i32>) { //: tiers +webgpu +webgl2 +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = -xs[i];
  }
}

// WebGL2 draws the loop, and the store follows on the CPU.
export function countThenCap(out: array<u32>) { //: tiers +webgpu +webgl2 +cpu
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = i;
  }
  out[0] = 7;
}
