"use typeshade";

// The range does not depend on `first`, so the call is checked as it is without that statement.
export function relative(xs: array<f32>, offsets: array<f32>) {
  const first = xs[0];
  for (let i = 0; i < xs.length; i++) offsets[i] = xs[i] - first;
}

//> relative xs=[1, 2, 4, 8] offsets=[9, 9, 9, 9] => offsets=[0, 1, 3, 7]
//> relative xs=[1, 2, 4, 8] offsets=[9, 9] => fails "offsets"
