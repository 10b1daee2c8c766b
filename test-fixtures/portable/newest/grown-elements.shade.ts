"use typeshade";

// The counter of a loop up to `out.length` is always inside the array.
export function rankedPositives(xs: f32[]): f32[] { //: tiers +webgpu -webgl2
  const out: f32[] = [];
  for (const x of xs) {
    if (x > 0) out.push(x);
  }
  for (let j: u32 = 0; j < out.length; j++) {
    out[j] = out[j] * f32(j + 1);
  }
  return out;
}

// Any other index is checked on the CPU, with no warning. A write at the length appends.
export function terminated(xs: u32[]): u32[] { //: tiers -webgpu -webgl2 +cpu
  const out: u32[] = [];
  for (const x of xs) {
    if (x !== 0) out.push(x);
  }
  out[out.length] = 0;
  return out;
}

export function withoutRepeats(xs: u32[]): u32[] { //: tiers -webgpu -webgl2 +cpu
  const out: u32[] = [];
  for (const x of xs) { //: warning read-while-collecting
    if (out.length === 0 || out[out.length - 1] !== x) out.push(x);
  }
  return out;
}

//> rankedPositives xs=[4, -1, 6, 0, 10] => [4, 12, 30]
//> rankedPositives xs=[-1] => []
//> terminated xs=[5, 0, 6] @tier="cpu" => [5, 6, 0]
//> terminated xs=[5, 6] @tier="cpu" => [5, 6, 0]
//> terminated xs=[0] @tier="cpu" => [0]
//> withoutRepeats xs=[1, 1, 2, 2, 2, 1, 3] @tier="cpu" => [1, 2, 1, 3]
