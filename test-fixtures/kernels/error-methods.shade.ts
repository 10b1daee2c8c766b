"use typeshade";

export function doubled(xs: array<f32>) {
  xs.map((x) => x * 2.); //: error unsupported
}

export function positives(xs: array<f32>) {
  xs.filter((x) => x > 0.); //: error unsupported
}

export function ordered(xs: array<f32>) {
  xs.sort(); //: error unsupported
}

export function firstLarge(xs: array<f32>): f32 {
  return xs.find((x) => x > 10.); //: error unsupported
}

// The array may be empty, so reduce needs a start value.
export function noStart(xs: array<f32>): f32 {
  return xs.reduce((acc, x) => acc + x); //: error argument-count
}

// A predicate runs for every element, so it may not write what it captures.
export function countedSearch(xs: array<f32>): bool {
  let visits: u32 = 0;
  return xs.some((x) => { visits += 1; return x > 1.; }); //: error unsupported
}

// The function is written into the loop, so it may not return from the middle of its body.
export function earlyReturn(xs: array<f32>): f32 {
  return xs.reduce((acc, x) => { if (x < 0.) { return acc; } return acc + x; }, 0.); //: error unsupported
}
