"use typeshade";

export function countMissing(xs: array<f32>): u32 {
  let missing: u32 = 0;
  for (const x of xs) {
    if (x !== x) missing += 1;
  }
  return missing;
}

export function patch(xs: array<f32>, filler: f32) {
  for (let i = 0; i < xs.length; i++) {
    if (xs[i] !== xs[i]) xs[i] = filler;
  }
}

//> countMissing xs=[1, "NaN", "Infinity", "-Infinity", 0, "NaN", 3e+38] => 2
//> patch xs=[1, "NaN", -2] filler=7 => xs=[1, 7, -2]
