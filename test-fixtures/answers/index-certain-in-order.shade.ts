"use typeshade";

// A loop that runs in order is checked at the call too.
export function smooth(xs: array<f32>, levels: array<f32>) {
  for (let i = 1; i < xs.length; i++) { //: warning read-own-element
    levels[i] = max(levels[i - 1] * levels[i - 1], xs[i]);
  }
}

//> smooth xs=[0, 2, 1] levels=[1, 0, 0] @tier="any" => levels=[1, 2, 4]
//> smooth xs=[0, 2, 1] levels=[1, 0] @tier="any" => fails "levels"
