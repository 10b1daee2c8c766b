"use typeshade";

// The proof reads the form of an index, and knows nothing about the data.
export function permute(order: array<u32>, xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning write-own-element
    out[order[i]] = xs[i];
  }
}

export function keepLastOfPair(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning write-own-element
    out[i / 2] = xs[i];
  }
}

export function ringBuffer(xs: array<f32>, ring: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning write-own-element
    ring[i % 4] = xs[i];
  }
}

export function lastNegative(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning write-own-element
    if (xs[i] < 0.) {
      out[0] = xs[i];
    }
  }
}

// No two iterations meet here, but the index is not one of the accepted forms.
export function markSquares(n: u32, out: array<u32>) {
  for (let i: u32 = 0; i < n; i++) { //: warning write-own-element
    out[i * i] = i;
  }
}

// The same permutation, written as a read, is accepted.
export function unpermute(order: array<u32>, xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < order.length; i++) {
    out[i] = xs[order[i]];
  }
}

//> permute order=[2, 0, 2] xs=[1, 2, 3] out=[0, 0, 0] @tier="cpu" => out=[2, 0, 3]
//> keepLastOfPair xs=[1, 2, 3, 4, 5] out=[0, 0, 0] @tier="cpu" => out=[2, 4, 5]
//> ringBuffer xs=[1, 2, 3, 4, 5, 6] ring=[0, 0, 0, 0] @tier="cpu" => ring=[5, 6, 3, 4]
//> lastNegative xs=[-1, 2, -3, 4] out=[0] @tier="cpu" => out=[-3]
//> markSquares n=4 out=[9, 9, 9, 9, 9, 9, 9, 9, 9, 9] @tier="cpu" => out=[0, 1, 9, 9, 2, 9, 9, 9, 9, 3]
//> unpermute order=[2, 0, 2] xs=[1, 2, 3] out=[0, 0, 0] => out=[3, 1, 3]
