"use typeshade";

function softClip(x: f32): f32 {
  return x / (1. + abs(x));
}

/** Each iteration writes its own element, so each becomes one GPU invocation. */
export function amplify(gain: f32, samples: array<f32>) {
  for (let i: u32 = 0; i < samples.length; i++) {
    samples[i] = softClip(samples[i] * gain);
  }
}

/** A sum becomes a parallel reduction. */
export function energy(samples: array<f32>): f32 {
  let total: f32 = 0.;
  for (const sample of samples) {
    total += sample * sample;
  }
  return total;
}

/** Two iterations write each element of `halved`, so `typeshade check` warns that this stays on the CPU. */
export function downsample(samples: array<f32>, halved: array<f32>) {
  for (let i: u32 = 0; i < samples.length; i++) {
    halved[i / 2] = samples[i];
  }
}

/** The same job with one iteration for each element of `halved`, which a GPU can run. */
export function downsampleInParallel(samples: array<f32>, halved: array<f32>) {
  for (let i: u32 = 0; i < halved.length; i++) {
    halved[i] = samples[2 * i + 1];
  }
}
