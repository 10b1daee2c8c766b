"use typeshade";

// A made array follows the rules of an array parameter: rows, a later loop, stores.
export function outer(a: f32[], b: f32[], bias: f32): f32[] { //: tiers +webgpu -webgl2
  const w = b.length;
  const out = new Float32Array(a.length * w);
  for (let y: u32 = 0; y < a.length; y++) {
    for (let x: u32 = 0; x < w; x++) {
      out[y * w + x] = a[y] * b[x];
    }
  }
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] += bias;
  }
  return out;
}

export function withTotal(xs: f32[], seen: u32[]): f32[] { //: tiers +webgpu -webgl2
  const out = new Float32Array(xs.length + 1);
  let total = 0.;
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[i] * 2;
    seen[i] += 1;
    total += xs[i];
  }
  out[xs.length] = total;
  out[xs.length + 1] = 99; // past the end: dropped
  return out;
}

export function runningSum(xs: f32[]): f32[] { //: tiers -webgpu -webgl2 +cpu
  const out = new Float32Array(xs.length + 1);
  for (let i: u32 = 0; i < xs.length; i++) { //: warning read-own-element
    out[i + 1] = out[i] + xs[i];
  }
  return out;
}

//> outer a=[1, 2] b=[3, 4, 5] bias=0.5 => [3.5, 4.5, 5.5, 6.5, 8.5, 10.5]
//> withTotal xs=[1, 2, 3, 4] seen=[0, 1, 2, 3] => [2, 4, 6, 8, 10] seen=[1, 2, 3, 4]
//> runningSum xs=[1, 2, 3, 4] @tier="cpu" => [0, 1, 3, 6, 10]
