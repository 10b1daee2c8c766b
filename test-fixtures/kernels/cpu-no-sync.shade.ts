"use typeshade";

let tile: workgroup<array<f32, 64>>;

function checkedRoot(x: f32): f32 {
  if (x < 0.) {
    console.warn("negative", x);
  }
  return sqrt(abs(x));
}

export function traced(xs: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning no-sync
    console.log("element", i, xs[i]);
    xs[i] += 1.;
  }
}

// The console call is inside a helper.
export function roots(xs: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning no-sync
    xs[i] = checkedRoot(xs[i]);
  }
}

export function fromTile(out: array<f32>) {
  for (let i: u32 = 0; i < out.length; i++) { //: warning no-sync
    out[i] = tile[i % 64];
  }
}

export function fenced(out: array<f32>) {
  for (let i: u32 = 0; i < 64; i++) { //: warning no-sync
    out[i] = 1.;
    workgroupBarrier();
  }
}
