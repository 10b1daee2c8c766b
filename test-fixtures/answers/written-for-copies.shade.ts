"use typeshade";

// Written for copies, where `lastWeight()` is 3. With shared objects it is 4.
function clear(@inout weights: array<f32, 3>): void {
  weights[0] = 0;
}

function bumpedTotal(weights: array<f32, 3>): f32 {
  let bumped = weights;
  bumped[2] = weights[2] + 1; //: error shared-object
  return bumped[0] + bumped[1] + bumped[2];
}

export function lastWeight(): f32 {
  let weights: array<f32, 3> = [1, 2, 3];
  clear(weights);
  const total = bumpedTotal(weights);
  return total > 0 ? weights[2] : 0;
}
