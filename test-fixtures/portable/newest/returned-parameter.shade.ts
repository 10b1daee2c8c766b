"use typeshade";

// The result is the caller's own array.
export function doubled(xs: f32[]): f32[] { //: tiers +webgpu
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] *= 2;
  }
  return xs;
}

export function addInto(from: array<i32>, to: array<i32>): array<i32> { //: tiers +webgpu
  for (let i: u32 = 0; i < from.length; i++) {
    to[i] += from[i];
  }
  return to;
}

//> doubled xs=[1, -2.5] => [2, -5.0] xs=[2, -5]
//> addInto from=[1, 2] to=[10, 20, 30] => [11, 22, 30] to=[11, 22, 30]
