"use typeshade";

// The result makes this a kernel function: it takes no array.
export function gradient(size: u32, slope: f32): f32[] { //: tiers +webgpu +webgl2
  const out = new Float32Array(size * size);
  for (let i: u32 = 0; i < size * size; i++) {
    out[i] = f32(i % size) * slope + f32(i / size);
  }
  return out;
}

// What no iteration writes stays zero.
export function differences(xs: f32[]): array<f32> { //: tiers +webgpu +webgl2
  const out = new Float32Array(xs.length);
  for (let i: u32 = 1; i < xs.length; i++) {
    out[i] = xs[i] - xs[i - 1];
  }
  return out;
}

export function countdown(n: i32): f32[] { //: tiers +webgpu
  const out = new Float32Array(n);
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = f32(out.length - i);
  }
  return out;
}

//> gradient size=3 slope=0.5 => [0.0, 0.5, 1.0, 1.0, 1.5, 2.0, 2.0, 2.5, 3.0]
//> gradient size=9 slope=0.5 => [0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5,
//|   5.0, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0, 3.0, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0, 6.5, 7.0, 4.0, 4.5, 5.0, 5.5,
//|   6.0, 6.5, 7.0, 7.5, 8.0, 5.0, 5.5, 6.0, 6.5, 7.0, 7.5, 8.0, 8.5, 9.0, 6.0, 6.5, 7.0, 7.5, 8.0, 8.5, 9.0, 9.5,
//|   10.0, 7.0, 7.5, 8.0, 8.5, 9.0, 9.5, 10.0, 10.5, 11.0, 8.0, 8.5, 9.0, 9.5, 10.0, 10.5, 11.0, 11.5, 12.0]
//> gradient size=0 slope=0.5 => []
//> differences xs=[3, 5, 4, 10] => [0, 2, -1, 6]
//> differences xs=[7] => [0]
//> countdown n=4 => [4, 3, 2, 1]
//> countdown n=0 => []
