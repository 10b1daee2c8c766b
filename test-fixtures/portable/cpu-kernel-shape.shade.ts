"use typeshade";

// An array is written before the loop.
export function differences(xs: array<f32>, out: array<f32>) {
  out[0] = 0.;
  for (let i: u32 = 1; i < xs.length; i++) { //: warning kernel-shape
    out[i] = xs[i] - xs[i - 1];
  }
}

// The second loop reads what the first one reduces. The first loop gets no warning.
export function subtractLowest(xs: array<f32>) {
  let lowest = 1000.;
  for (const x of xs) {
    lowest = min(lowest, x);
  }
  for (let i: u32 = 0; i < xs.length; i++) { //: warning kernel-shape
    xs[i] -= lowest;
  }
}

// The same store after the loop is accepted.
export function differencesThenFirst(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 1; i < xs.length; i++) {
    out[i] = xs[i] - xs[i - 1];
  }
  out[0] = 0.;
}

// And so is the second loop, once the value is a parameter.
export function subtractValue(lowest: f32, xs: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] -= lowest;
  }
}

//> differences xs=[1, 4, 9] out=[7, 7, 7] @tier="cpu" => out=[0, 3, 5]
//> subtractLowest xs=[5, 2, 9] @tier="cpu" => xs=[3, 0, 7]
//> differencesThenFirst xs=[1, 4, 9] out=[7, 7, 7] => out=[0, 3, 5]
//> subtractValue lowest=2 xs=[5, 2, 9] => xs=[3, 0, 7]
