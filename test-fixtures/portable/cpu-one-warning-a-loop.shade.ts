"use typeshade";

// A loop gets one warning, however often it breaks the rule.
export function scatterTwice(order: array<u32>, a: array<u32>, b: array<u32>) {
  for (let i: u32 = 0; i < order.length; i++) { //: warning write-own-element
    a[order[i]] = i;
    b[order[i]] = i * 2;
  }
}

// Each refused loop gets its own, and the accepted loop between them gets none.
export function threePasses(xs: array<i32>, out: array<i32>) {
  for (let i: u32 = 1; i < xs.length; i++) { //: warning read-own-element
    xs[i] += xs[i - 1];
  }
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = xs[i] * 2;
  }
  for (let i: u32 = 0; i < out.length; i++) { //: warning no-early-exit
    if (out[i] > 10) {
      break;
    }
    out[i] = -1;
  }
}

//> scatterTwice order=[1, 0, 1] a=[9, 9] b=[9, 9] @tier="cpu" => a=[1, 2] b=[2, 4]
//> threePasses xs=[1, 2, 3, -6] out=[0, 0, 0, 0] @tier="cpu" => xs=[1, 3, 6, 0] out=[-1, -1, 12, 0]
