"use typeshade";
//: no no-gpu-form

const LANES = 3;

interface Seed {
  depth: f32;
  days: u32;
}

function water(seed: Seed) {
  seed.days += 1;
}

export function lanes(xs: array<f32>, out: array<f32>) { //: tiers +webgpu -webgl2 +cpu "elsewhere than at its counter"
  for (let i: u32 = 0; i < xs.length; i++) {
    const first = i * LANES;
    out[first] = xs[i];
    out[first + 2] += out[first];
  }
}
//> lanes xs=[1, 2] out=[0, 0, 10, 0, 0, 20] => out=[1, 0, 11, 2, 0, 22]

export function mirrored(xs: array<i32>, out: array<i32>) {
  for (let i = i32(xs.length) - 1; i >= 0; i--) out[i32(out.length) - 1 - i] = xs[i];
}
//> mirrored xs=[1, 2] out=[0, 0, 0] => out=[0, 2, 1]

export function channel(count: u32, which: u32, n: u32, out: array<u32>) {
  for (let i: u32 = 0; i < n; i++) out[which + count * i] = i + 1;
}
//> channel count=2 which=1 n=2 out=[0, 0, 0, 0] => out=[0, 1, 0, 2]

export function rowSums(w: u32, h: u32, cells: array<u32>) {
  for (let y: u32 = 0; y < h; y++) {
    let running: u32 = 0;
    for (let x: u32 = 0; x < w; x++) {
      running += cells[y * w + x];
      cells[y * w + x] = running;
    }
  }
}
//> rowSums w=2 h=2 cells=[1, 2, 3, 4] => cells=[1, 3, 3, 7]

export function garden(seeds: array<Seed>) { //: tiers +webgpu -webgl2 "array of `Seed`"
  for (const seed of seeds) {
    if (seed.depth > 1) continue;
    water(seed);
  }
}
//> garden seeds=[{"depth": 0, "days": 1}, {"depth": 2, "days": 1}]
//|   => seeds=[{"depth": 0, "days": 2}, {"depth": 2, "days": 1}]

// The tree pairs halves: (2^24 + -2^24) + (1 + 1). Program order would lose the first 1.
export function treeSum(xs: array<f32>): f32 { //: tiers +webgpu -webgl2 +cpu "reduces `total`"
  let total = 0.;
  for (const x of xs) total += x;
  return total;
}
//> treeSum xs=[16777216, 1, -16777216, 1] => 2
//> treeSum xs=[] => 0

export function extent(points: array<vec2>): vec4 {
  let low = vec2(100);
  let high = vec2(-100);
  for (const point of points) {
    low = min(low, point);
    high = max(point, high);
  }
  return vec4(low, high);
}
//> extent points=[[1, 5], [3, -2]] => [1, -2, 3, 5]

export function tally(keys: array<u32>, counts: array<u32>) { //: tiers +webgpu -webgl2 "no atomics"
  for (const key of keys) counts[key]++;
}
//> tally keys=[2, 0, 2] counts=[10, 0, 0] => counts=[11, 0, 2]

export function repeat(xs: array<u32>, out: array<u32>, length: array<u32>) { //: tiers +webgpu -webgl2 "pushes"
  for (const x of xs) for (let k: u32 = 0; k < x; k++) out.push(x);
  length[0] = out.length;
}
//> repeat xs=[2, 0, 3] out=[9, 9, 9, 9] length=[0] => out=[2, 2, 3, 3] length=[5]

export function fillUpTo(count: array<u32>, out: array<u32>) { //: tiers +webgpu +webgl2 +cpu
  for (let i: u32 = 0; i < count[0]; i++) out[i] = 1;
}
//> fillUpTo count=[5] out=[0, 0] => out=[1, 1]

export function span(xs: array<i32>): i32 {
  const first = xs.findIndex((x) => x !== 0);
  return xs.findLastIndex((x) => x !== 0) - first;
}
//> span xs=[0, 4, 0, 6, 0] => 2
