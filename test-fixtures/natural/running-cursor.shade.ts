"use typeshade";

// The cursor moves once in each iteration, so it has a closed form.

export function everyThird(src: array<f32>, dst: array<f32>, first: u32): u32 { //: tiers +webgpu
  let k = first;
  for (let i = 0; i < src.length; i += 3) {
    dst[k] = src[i];
    k++;
  }
  return k;
}

//> everyThird
//|   src=[9, -9, 2, 7, 5, 7, -7, -6, 2, -2, 1, 3, 9, -8, 0, -6, 6, 5, 7, -9, 7, 8, -5, -9, -2, -7, -2, -4, -4, -6, 0]
//|   dst=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] first=2 @width=11 => 13
//|   dst=[-1, -1, 9, 7, -7, -2, 9, -6, 7, 8, -2, -4, 0, -1, -1]
//> everyThird src=[8] dst=[-1, -1] first=0 => 1 dst=[8, -1]
