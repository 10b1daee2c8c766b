"use typeshade";

// Several writes to one array need one a, and every c in [0, a).
export function smear(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning write-own-element
    out[i] = xs[i];
    out[i + 1] = -xs[i];
  }
}

// c equals a.
export function overlapByOne(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning write-own-element
    out[2 * i] = xs[i];
    out[2 * i + 2] = -xs[i];
  }
}

export function twoStrides(n: u32, out: array<u32>) {
  for (let i: u32 = 0; i < n; i++) { //: warning write-own-element
    out[2 * i] = 2;
    out[3 * i] = 3;
  }
}

// Two indices that differ by a value known only at run time.
export function twoHalves(xs: array<f32>, gap: u32, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning write-own-element
    out[i] = xs[i];
    out[i + gap] = -xs[i];
  }
}

// The step of the loop takes no part in the proof: a is 1 here, and c is 1.
export function pairsByStep(n: u32, out: array<u32>) {
  for (let i: u32 = 0; i < n; i += 2) { //: warning write-own-element
    out[i] = 1;
    out[i + 1] = 2;
  }
}

// c is a - 1, the largest that is accepted. Each array has its own a.
export function twoArrays(xs: array<f32>, wide: array<f32>, narrow: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    wide[3 * i] = xs[i];
    wide[3 * i + 2] = -xs[i];
    narrow[i + 1] = xs[i];
  }
}

//> smear xs=[1, 2, 3] out=[0, 0, 0, 0] @tier="cpu" => out=[1, 2, 3, -3]
//> overlapByOne xs=[1, 2] out=[0, 0, 0, 0, 0] @tier="cpu" => out=[1, 0, 2, 0, -2]
//> twoStrides n=4 out=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0] @tier="cpu" => out=[3, 0, 2, 3, 2, 0, 2, 0, 0, 3]
//> twoHalves xs=[1, 2, 3] gap=2 out=[0, 0, 0, 0, 0] @tier="cpu" => out=[1, 2, 3, -2, -3]
//> pairsByStep n=4 out=[0, 0, 0, 0, 0] @tier="cpu" => out=[1, 2, 1, 2, 0]
//> twoArrays xs=[1, 2] wide=[0, 0, 0, 0, 0, 0] narrow=[0, 0, 0] => wide=[1, 0, -1, 2, 0, -2] narrow=[0, 1, 2]
