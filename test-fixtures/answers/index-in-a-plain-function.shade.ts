"use typeshade";

const DAYS: array<i32, 4> = [31, 28, 31, 30];

export function daysIn(month: i32): i32 {
  return DAYS[month];
}

export function corner(corners: array<vec2, 3>, k: u32): vec2 {
  return corners[k];
}

export function replace(k: u32): array<f32, 3> {
  const xs: array<f32, 3> = [1., 2., 3.];
  xs[k] = 9.;
  xs[k + 1] += 10.;
  return xs;
}

//> daysIn month=1 => 28
//> daysIn month=4 => 0
//> daysIn month=-1 => 0
//> corner corners=[[1, 2], [3, 4], [5, 6]] k=2 => [5, 6]
//> corner corners=[[1, 2], [3, 4], [5, 6]] k=3 => [0, 0]
//> replace k=0 => [9, 12, 3]
//> replace k=2 => [1, 2, 9]
//> replace k=7 => [1, 2, 3]
