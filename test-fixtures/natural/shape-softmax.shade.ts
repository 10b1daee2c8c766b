"use typeshade";

// A maximum, a sum that needs it, and a division that needs the sum.

export function softmax(x: array<f32>, out: array<f32>) { //: tiers +webgpu
  let m = x[0];
  for (let i = 0; i < x.length; i++) m = Math.max(m, x[i]);
  let sum = 0;
  for (let i = 0; i < x.length; i++) {
    out[i] = Math.exp(x[i] - m);
    sum += out[i];
  }
  for (let i = 0; i < x.length; i++) out[i] /= sum;
}

//> softmax x=[1, 0, -3, 1, 0, -3, 3] out=[-1, -1, -1, -1, -1, -1, -1] @tolerance=1e-05 @width=7
//|   => out=[0.0984111875295639, 0.036203451454639435, 0.0018024638993665576, 0.0984111875295639, 0.036203451454639435,
//|   0.0018024638993665576, 0.7271658182144165]
//> softmax x=[-200, -201, -200] out=[-1, -1, -1] @tolerance=1e-05 @width=3
//|   => out=[0.42231881618499756, 0.15536241233348846, 0.42231881618499756]
//> softmax x=[90] out=[-1] @tolerance=1e-05 => out=[1]
