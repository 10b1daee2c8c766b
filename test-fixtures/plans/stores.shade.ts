"use typeshade";

export function noLoop(at: i32, out: array<f32>) {
  out[0] = 1.;
  out[at] += out[0] + 1.;
}
//> noLoop at=1 out=[0, 5] => out=[1, 7]
//> noLoop at=2 out=[0, 5] => out=[1, 5]
//> noLoop at=-1 out=[0, 5] => out=[1, 5]
//> noLoop at=0 out=[] => out=[]

// Both the device and the host need the totals.
export function summary(xs: array<f32>, out: array<f32>): f32 {
  let total = 100.;
  let least = 50.;
  for (const x of xs) {
    total += x;
    least = min(least, x);
  }
  const spread = total - least;
  out[0] = spread;
  total *= 2.;
  out[1] = total + out[0];
  return total + spread;
}
//> summary xs=[1, 2, 3] out=[0, 0] => 317 out=[105, 317]
//> summary xs=[] out=[0, 0] => 250 out=[50, 250]

// A dropped store still has its other effects.
function next(@inout counter: u32): u32 {
  counter += 1;
  return counter;
}

export function counting(out: array<u32>) {
  let counter: u32 = 0;
  out[7] = next(counter);
  out[0] = next(counter);
}
//> counting out=[9, 9] => out=[2, 9]

// A scatter outside the array is dropped, and not moved to its last element.
export function tally(keys: array<i32>, bins: array<u32>) {
  for (const key of keys) {
    bins[key] += 1;
  }
}
//> tally keys=[0, 5, -1, 1, 1] bins=[10, 20] => bins=[11, 22]

let calls: u32 = 3;

// A module variable keeps its value from one part of the host's code to the next.
export function remembering(out: array<u32>): u32 {
  calls += 1;
  const first = calls;
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = first;
  }
  calls *= 10;
  return calls;
}
//> remembering out=[0] => 40 out=[4]
