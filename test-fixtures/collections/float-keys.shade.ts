"use typeshade";

// Keys compare by SameValueZero: every NaN is one key, and -0 is 0.
// WGSL promises nothing about a NaN or an infinity, so the calls that hold one run on the CPU only.
export function distinctLevels(xs: array<f32>, seen: Set<f32>): u32 {
  for (const x of xs) {
    seen.add(x);
  }
  return seen.size;
}

export function lastPlace(xs: array<f32>, places: Map<f32, u32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    places.set(xs[i], i);
  }
}

export function codeOf(xs: array<f32>, codes: Map<f32, i32>, out: array<i32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    out[i] = codes.has(xs[i]) ? codes.get(xs[i])! : -1;
  }
}

//> distinctLevels xs=[1.5, -0.0, 0, -1.5, 1.5] seen=[] => 3 seen=[1.5, 0, -1.5]
//> distinctLevels xs=["NaN", 2, "NaN", "Infinity", "-Infinity"] seen=[] @tier="cpu" => 4
//|   seen=["NaN", 2, "Infinity", "-Infinity"]
//> distinctLevels xs=[-0.0, "NaN", 3] seen=["NaN", 0] @tier="cpu" => 3 seen=["NaN", 0, 3]
//> lastPlace xs=[0, "NaN", -0.0, 0.25, "NaN"] places=[] @tier="cpu" => places=[[0, 2], ["NaN", 4], [0.25, 3]]
//> codeOf xs=[-2.5, -1, -0.5, 0.5, 1, 2.5, 7] codes=[[1, 10], [-2.5, 20], [0.5, 30], [-1, 40]]
//|   out=[0, 0, 0, 0, 0, 0, 0] => out=[20, 40, -1, 30, 10, -1, -1]
//> codeOf xs=[-0.0, 0, "NaN", "Infinity", "-Infinity", 1] codes=[["NaN", 1], [0, 2], ["-Infinity", 3]]
//|   out=[0, 0, 0, 0, 0, 0] @tier="cpu" => out=[2, 2, 1, -1, 3, -1]
//> codeOf xs=["NaN", 0] codes=[[1, 1]] out=[0, 0] @tier="cpu" => out=[-1, -1]
//> distinctLevels xs=[-0.0, 3] seen=[2, 0] => 3 seen=[2, 0, 3]
//> lastPlace xs=[0, -1, -0.0, 0.25, -1] places=[] => places=[[0, 2], [-1, 4], [0.25, 3]]
//> codeOf xs=[-0.0, 0, -4, 4] codes=[[0, 2], [-4, 3]] out=[0, 0, 0, 0] => out=[2, 2, 3, -1]
