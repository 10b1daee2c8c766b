"use typeshade";

function addInto(@inout total: f32, x: f32): void {
  total += x;
}

// The running total is read, so the sum is left to right.
export function runningTotal(xs: array<f32>, out: array<f32>) {
  let s = 0.;
  for (let i: u32 = 0; i < xs.length; i++) { //: warning reduction-shape
    s += xs[i];
    out[i] = s;
  }
}

// A plain store into an outer variable.
export function lastPositive(xs: array<f32>): f32 {
  let found = 0.;
  for (const x of xs) { //: warning reduction-shape
    if (x > 0.) {
      found = x;
    }
  }
  return found;
}

// A maximum by compare and store is not the max form.
export function peakByHand(xs: array<f32>): f32 {
  let peak = 0.;
  for (const x of xs) { //: warning reduction-shape
    if (x > peak) {
      peak = x;
    }
  }
  return peak;
}

export function polynomialHash(bytes: array<u32>): u32 {
  let h: u32 = 7;
  for (const b of bytes) { //: warning reduction-shape
    h = h * 31 + b;
  }
  return h;
}

// Two operators on one variable.
export function compound(deposits: array<f32>): f32 {
  let s = 0.;
  for (const d of deposits) { //: warning reduction-shape
    s += d;
    s *= 1.5;
  }
  return s;
}

// The right side reads the variable.
export function chase(xs: array<f32>): f32 {
  let level = 0.;
  for (const x of xs) { //: warning reduction-shape
    level += (x - level) * 0.5;
  }
  return level;
}

// Subtraction is not one of the operators.
export function remaining(budget: i32, costs: array<i32>): i32 {
  let left = budget;
  for (const c of costs) { //: warning reduction-shape
    left -= c;
  }
  return left;
}

// An @inout argument is a write in no reduction form, whatever the helper does.
export function totalByHelper(xs: array<f32>): f32 {
  let s = 0.;
  for (const x of xs) { //: warning reduction-shape
    addInto(s, x);
  }
  return s;
}

// Adding the negation is a reduction.
export function remainingByAdding(budget: i32, costs: array<i32>): i32 {
  let left = budget;
  for (const c of costs) {
    left += -c;
  }
  return left;
}

//> runningTotal xs=[1, 2, 3.5] out=[0, 0, 0] @tier="cpu" => out=[1, 3, 6.5]
//> lastPositive xs=[1, 2, -3] @tier="cpu" => 2
//> peakByHand xs=[1, 5, 3] @tier="cpu" => 5
//> polynomialHash bytes=[97, 103, 40, 142, 226, 47, 128, 240, 240, 177, 193, 220] @tier="cpu" => 343449996
//> compound deposits=[2, 4, 8] @tier="cpu" => 27.75
//> chase xs=[8, 8, 0] @tier="cpu" => 3
//> remaining budget=10 costs=[3, 9] @tier="cpu" => -2
//> totalByHelper xs=[100000000, 1, -100000000, 1] @tier="cpu" => 1
//> remainingByAdding budget=10 costs=[3, 9] => -2
