"use typeshade";

// Eight arrays are what a stage may bind.
export function eight( //: tiers +webgpu
  a: array<f32>, b: array<f32>, c: array<f32>, d: array<f32>,
  e: array<f32>, f: array<f32>, g: array<f32>, out: array<f32>,
) {
  for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i];
}

// Ten are packed, or the verdict is no. Either way the call is right.
export function ten(
  a: array<f32>, b: array<f32>, c: array<f32>, d: array<f32>,
  e: array<f32>, f: array<f32>, g: array<f32>, h: array<f32>,
  j: array<f32>, out: array<f32>,
) {
  for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i] + j[i];
}

//> eight a=[1, 10] b=[2, 20] c=[3, 30] d=[4, 40] e=[5, 50] f=[6, 60] g=[7, 70] out=[0, 0] => out=[28, 280]
//> ten a=[1, 10] b=[2, 20] c=[3, 30] d=[4, 40] e=[5, 50] f=[6, 60] g=[7, 70] h=[8, 80] j=[9, 90] out=[0, 0] @tier="any"
//|   => out=[45, 450]
