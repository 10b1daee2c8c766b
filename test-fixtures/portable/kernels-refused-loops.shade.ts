"use typeshade";

// One refused loop keeps the whole function on the CPU. Its neighbours in the file are not affected.
export function cumulative(xs: array<u32>) { //: tiers -webgpu -webgl2 +cpu
  for (let i: u32 = 1; i < xs.length; i++) { //: warning read-own-element
    xs[i] += xs[i - 1];
  }
}

export function clearThenPlace(places: array<u32>, out: array<u32>) { //: tiers -webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = 0;
  }
  for (let i: u32 = 0; i < places.length; i++) { //: warning write-own-element
    out[places[i]] = i;
  }
}

export function seedThenFill(out: array<f32>) { //: tiers -webgpu -webgl2 +cpu
  out[0] = 1.;
  for (let i: u32 = 1; i < out.length; i++) { //: warning kernel-shape
    out[i] = 0.;
  }
}

export function clearAll(out: array<u32>) { //: tiers +webgpu +webgl2 +cpu
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = 0;
  }
}
