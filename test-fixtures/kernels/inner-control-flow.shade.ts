"use typeshade";

// A break that belongs to an inner loop or to a switch does not leave the parallel loop.
export function firstThreshold(xs: array<f32>, thresholds: array<f32>, out: array<i32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    let found: i32 = -1;
    for (let k: u32 = 0; k < thresholds.length; k++) {
      if (xs[i] < thresholds[k]) {
        found = i32(k);
        break;
      }
    }
    out[i] = found;
  }
}

// Only the top-level loop has to be counted.
export function collatzSteps(starts: array<u32>, out: array<u32>) {
  for (let i: u32 = 0; i < starts.length; i++) {
    let n = starts[i];
    let steps: u32 = 0;
    while (n > 1) {
      n = n % 2 === 0 ? n / 2 : 3 * n + 1;
      steps += 1;
    }
    out[i] = steps;
  }
}

export function applyOps(ops: array<i32>, xs: array<i32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    switch (ops[i]) {
      case 0:
        xs[i] = -xs[i];
        break;
      case 1:
      case 2:
        xs[i] *= 3;
        break;
      default:
        xs[i] = 0;
        break;
    }
    xs[i] += 1;
  }
}

// An array that the iteration declares is written at any index.
export function commonestPair(words: array<u32>, out: array<u32>) {
  for (let i: u32 = 0; i < words.length; i++) {
    let seen: array<u32, 4> = [0, 0, 0, 0];
    for (let shift: u32 = 0; shift < 32; shift += 2) {
      seen[(words[i] >> shift) & 3] += 1;
    }
    out[i] = max(max(seen[0], seen[1]), max(seen[2], seen[3]));
  }
}

//> firstThreshold xs=[0.5, 5, 100, -3, 10] thresholds=[1, 10, 50] out=[9, 9, 9, 9, 9] => out=[0, 1, -1, 0, 2]
//> collatzSteps starts=[1, 2, 6, 27, 97, 0] out=[9, 9, 9, 9, 9, 9] => out=[0, 1, 8, 111, 118, 0]
//> applyOps ops=[0, 1, 2, 3, -1] xs=[5, 5, -5, 5, 5] => xs=[-4, 16, -14, 1, 1]
//> commonestPair words=[0, 4294967295, 454761243, 1431633921] out=[0, 0, 0, 0] => out=[16, 16, 4, 9]
