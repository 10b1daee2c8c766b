"use typeshade";

export function classify(xs: array<f32>, out: array<vec4u>) {
  for (let i = 0; i < xs.length; i++) {
    const x = xs[i];
    out[i] = vec4u(u32(isNaN(x)), u32(isFinite(x)), u32(Number.isNaN(x)), u32(Number.isFinite(x)));
  }
}

export function orElse(x: f32, other: f32): f32 {
  return isFinite(x) ? x : other;
}

//> classify xs=[1, "NaN", "Infinity", "-Infinity", 0, "NaN", 3e+38]
//|   out=[[9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9]]
//|   => out=[[0, 1, 0, 1], [1, 0, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 1, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1]]
//> orElse x=2 other=7 => 2
//> orElse x="-Infinity" other=7 => 7
