"use typeshade";

// The two halves of the array never meet, whether its length is odd or even.

export function reverse(a: array<f32>) { //: tiers +webgpu
  const n = a.length;
  for (let i = 0; i < n / 2; i++) {
    [a[i], a[n - 1 - i]] = [a[n - 1 - i], a[i]];
  }
}

//> reverse a=[0, 9, -3, 1, -7, 3, -1, -2, 7, 7, -2, -6, 5, -8, -6, -9, 6, -2, 5, 2, -8] @width=10
//|   => a=[-8, 2, 5, -2, 6, -9, -6, -8, 5, -6, -2, 7, 7, -2, -1, 3, -7, 1, -3, 9, 0]
//> reverse a=[0, -2, -6, -8, -3, 9, -3, -7, 2, 7, -4, 5] @width=6 => a=[5, -4, 7, 2, -7, -3, 9, -3, -8, -6, -2, 0]
//> reverse a=[4] => a=[4]
