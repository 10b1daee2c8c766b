"use typeshade";

// One loop for each reason that our proof gives.

export function smooth(xs: array<f32>): f32 {
  let level: f32 = 0;
  for (const x of xs) level = level * 0.5 + x; //: warning reduction-shape
  return level;
}

export function differences(xs: array<f32>, out: array<f32>) {
  let previous: f32 = 0;
  for (let i = 0; i < xs.length; i++) { //: warning reduction-shape
    out[i] = xs[i] - previous;
    previous = out[i];
  }
}

export function twoOperators(xs: array<i32>): i32 {
  let s: i32 = 0;
  for (const x of xs) { //: warning reduction-shape
    s += x;
    s ^= 1;
  }
  return s;
}

export function untilZero(xs: array<u32>) {
  for (let i = 0; i < xs.length; i++) { //: warning no-early-exit
    if (xs[i] === 0) break;
    xs[i] += 1;
  }
}

export function follow(next: array<u32>): u32 {
  let at: u32 = 0;
  while (next[at] !== 0) at = next[at]; //: warning counted-loop
  return at;
}

export function halves(xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) out[i / 2] = xs[i]; //: warning write-own-element
}

export function shift(xs: array<f32>) {
  for (let i = 1; i < xs.length; i++) xs[i - 1] = xs[i]; //: warning read-own-element "the old value"
}

export function fibonacci(xs: array<u32>) {
  for (let i = 2; i < xs.length; i++) xs[i] = xs[i - 1] + xs[i - 2]; //: warning read-own-element
}

export function products(keys: array<u32>, xs: array<f32>, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) out[keys[i]] *= xs[i]; //: warning write-own-element
}

export function withinBudget(costs: array<u32>, taken: array<u32>, budget: u32) {
  let spent: u32 = 0;
  for (let i = 0; i < costs.length; i++) { //: warning reduction-shape
    if (spent + costs[i] <= budget) {
      spent += costs[i];
      taken[i] = 1;
    }
  }
}
