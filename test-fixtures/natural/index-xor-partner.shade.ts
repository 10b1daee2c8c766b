"use typeshade";

// One step of a bitonic sort. The guard gives each pair to its lower member.

export function bitonicStep(a: array<f32>, j: u32, k: u32) { //: tiers +webgpu
  for (let i = 0; i < a.length; i++) {
    const l = i ^ j;
    if (l > i) {
      const up = (i & k) === 0;
      if (a[i] > a[l] === up) {
        const t = a[i];
        a[i] = a[l];
        a[l] = t;
      }
    }
  }
}

//> bitonicStep a=[-5, 6, 0, -4, -2, -7, 2, -1, -4, 1, -1, 5, -5, -1, 7, 6] j=2 k=4 @width=8
//|   => a=[-5, -4, 0, 6, 2, -1, -2, -7, -4, 1, -1, 5, 7, 6, -5, -1]
//> bitonicStep a=[1, 4, 2, 4, 4, 1, 2, 2, 0, 1, 1, 3, 1, 5, 2, 5, 2, 3, 1, 2, 0, 4, 0, 5, 2, 3, 4, 4, 4, 5, 0, 2] j=8
//|   k=32 @width=16
//|   => a=[0, 1, 1, 3, 1, 1, 2, 2, 1, 4, 2, 4, 4, 5, 2, 5, 2, 3, 1, 2, 0, 4, 0, 2, 2, 3, 4, 4, 4, 5, 0, 5]
//> bitonicStep a=[5, 3] j=1 k=2 => a=[3, 5]
