"use typeshade";

// Some drivers divide two exponentials here, and get NaN. Lavapipe does not: also run this in Chromium.
export function squash(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) xs[i] = Math.tanh(xs[i]);
}

//> squash xs=[0.5, 20, 45, 100, -100, 1e+30] @tolerance=0.0001 => xs=[0.462117157, 1, 1, 1, -1, 1]
