"use typeshade";

// Matrices are lists of columns.
export function fromScalars(k: f32): mat2x3 {
  return mat2x3(1., 2., 3., 4., 5., k);
}

export function columnProduct(m: mat2x3, v: vec2): vec3 {
  return m * v;
}

export function rowProduct(v: vec3, m: mat2x3f): vec2 {
  return v * m;
}

export function outer(a: mat2x3, b: mat3x2): mat3 {
  return a * b;
}

export function inner(a: mat2x3, b: mat3x2): mat2 {
  return b * a;
}

export function symmetricPart(m: mat2): mat2x2 {
  return 0.5 * (m + transpose(m)) - mat2() * 3.;
}

export function upperLeft(m: mat4): mat3 {
  return mat3(m);
}

export function pickOut(m: mat3x2, column: u32): vec3 {
  return vec3(m[column], m[0][1]);
}

export function edit(m: mat2): mat2 {
  let r = m;
  r[0] = vec2(0., 1.);
  r[1].x = -1.;
  r *= m;
  return r;
}

export function volume(a: vec3, b: vec3, c: vec3): f32 {
  return determinant(mat3(a, b, c));
}

//> fromScalars k=6 => [1, 2, 3, 4, 5, 6]
//> columnProduct m=[1, 2, 3, 4, 5, 6] v=[10, 100] => [410, 520, 630]
//> rowProduct v=[1, 10, 100] m=[1, 2, 3, 4, 5, 6] => [321, 654]
//> outer a=[1, 2, 3, 4, 5, 6] b=[1, 0, 2, 1, 0, 3] => [1, 2, 3, 6, 9, 12, 12, 15, 18]
//> inner a=[1, 2, 3, 4, 5, 6] b=[1, 0, 2, 1, 0, 3] => [5, 11, 14, 23]
//> symmetricPart m=[1, 2, 5, 4] => [1, 3.5, 3.5, 4]
//> upperLeft m=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16] => [1, 2, 3, 5, 6, 7, 9, 10, 11]
//> pickOut m=[1, 2, 3, 4, 5, 6] column=2 => [5, 6, 2]
//> edit m=[1, 2, 3, 4] => [-2, 9, -4, 19]
//> volume a=[2, 0, 1] b=[1, 3, 0] c=[0, 1, 4] @tolerance=1e-05 => 25
