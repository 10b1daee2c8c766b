"use typeshade";

// The caller could not learn that elements were lost, so the call fails.
export function positives(xs: array<f32>, survivors: array<f32>) {
  for (const x of xs) {
    if (x > 0.) survivors.push(x);
  }
}

// The length of one array says nothing about the other.
export function split(xs: array<f32>, small: array<f32>, largeOnes: array<f32>): u32 {
  for (const x of xs) {
    if (x < 10.) small.push(x);
  }
  for (const x of xs) {
    if (x >= 10.) largeOnes.push(x);
  }
  return small.length;
}

//> positives xs=[1, -2, 4] survivors=[9, 9] => survivors=[1, 4]
//> split xs=[1, 20, 2, 3] small=[0, 0] largeOnes=[0] @tier="any" => 3 small=[1, 2] largeOnes=[20]
//> positives xs=[1, 2, 4] survivors=[9, 9] => fails "survivors"
//> positives xs=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, -1, -1]
//|   survivors=[] => fails "23"
//> split xs=[1, 20, 30] small=[0, 0] largeOnes=[0] @tier="any" => fails "largeOnes"
