"use typeshade";

// A method is proved as the loop that it stands for, and the warning is on the call.
export function alternating(xs: array<f32>): f32 {
  return xs.reduce((acc, x) => x - acc, 0.); //: warning reduction-shape
}

export function horner(coefficients: array<f32>, t: f32): f32 {
  return coefficients.reduce((acc, c) => acc * t + c, 0.); //: warning reduction-shape
}

export function invertOrder(order: array<u32>, out: array<i32>) {
  order.forEach((place, i) => { //: warning write-own-element
    out[place] = i;
  });
}

export function centre(xs: array<f32>, out: array<f32>) {
  let peak = 0.;
  for (const x of xs) {
    peak = max(peak, x);
  }
  xs.forEach((x, i) => { //: warning kernel-shape
    out[i] = x - peak;
  });
}

//> alternating xs=[1, 2, 4, 8] @tier="cpu" => 5
//> horner coefficients=[2, -3, 1] t=4 @tier="cpu" => 21
//> invertOrder order=[2, 0, 1] out=[-1, -1, -1] @tier="cpu" => out=[1, 2, 0]
//> centre xs=[1, 6, 3] out=[0, 0, 0] @tier="cpu" => out=[-5, 0, -3]
