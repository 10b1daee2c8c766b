"use typeshade";

// The index is a shift, held in a `let` that nothing assigns again.

export function interleave(re: array<f32>, im: array<f32>, out: array<f32>) { //: tiers +webgpu
  for (let i = 0; i < re.length; i++) {
    let at = i << 1;
    out[at] = re[i];
    out[at + 1] = im[i];
  }
}

//> interleave re=[-1, -8, -1, 8, 4, 7, -1, 0, -3, -7, 7] im=[-9, -4, -1, -2, -3, -4, 1, -3, 3, 1, -2]
//|   out=[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1] @width=11
//|   => out=[-1, -9, -8, -4, -1, -1, 8, -2, 4, -3, 7, -4, -1, 1, 0, -3, -3, 3, -7, 1, 7, -2]
//> interleave re=[1] im=[2] out=[-1, -1, -1] => out=[1, 2, -1]
