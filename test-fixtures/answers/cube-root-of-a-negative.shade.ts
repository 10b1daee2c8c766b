"use typeshade";

export function roots(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) xs[i] = Math.cbrt(xs[i]);
}

export function root(v: vec2): vec2 {
  return cbrt(v);
}

//> roots xs=[-8, 27, -0.001, 0] @tolerance=0.0001 => xs=[-2, 3, -0.1, 0]
//> root v=[-64, 64] @tolerance=0.0001 => [-4, 4]
