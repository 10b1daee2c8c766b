"use typeshade";

// These doubles are beyond the range of a GPU's pair of floats. The call must go where it is right.
export function smallest(xs: array<f64>, start: f64): f64 {
  let least = start;
  for (const x of xs) least = min(least, x);
  return least;
}

//> smallest xs=[5, 16777217, 3] start=9 @tolerance=0 => 3
//> smallest xs=[1e+100, 3e+200] start=1e+300 @tolerance=0 @tier="any" => 1e+100
