"use typeshade";

// The result is exactly what was pushed, in the order of a sequential run.
export function above(xs: f32[], gate: f32): f32[] { //: tiers +webgpu -webgl2
  const out: f32[] = [];
  for (const x of xs) {
    if (x > gate) out.push(x);
  }
  return out;
}

export function multiples(n: u32, k: u32): u32[] { //: tiers +webgpu -webgl2
  const out: u32[] = [];
  for (let i: u32 = 0; i < n; i++) {
    if (i % k === 0) out.push(i);
  }
  return out;
}

// A second loop appends after the first, and an iteration may push twice.
export function evensThenOdds(xs: i32[]): i32[] { //: tiers +webgpu -webgl2
  const out: i32[] = [];
  for (const x of xs) {
    if ((x & 1) === 0) out.push(x);
  }
  for (const x of xs) {
    if ((x & 1) !== 0) {
      out.push(x);
      out.push(-x);
    }
  }
  return out;
}

//> above xs=[0.5, 3, -1, 2, 8] gate=1 => [3, 2, 8]
//> above xs=[0.5, 3, -1, 2, 8] gate=-5 => [0.5, 3, -1, 2, 8]
//> above xs=[0.5, 3, -1, 2, 8] gate=100 => []
//> multiples n=1000 k=97 => [0, 97, 194, 291, 388, 485, 582, 679, 776, 873, 970]
//> multiples n=0 k=97 => []
//> evensThenOdds xs=[3, 4, -2, 7] => [4, -2, 3, -3, 7, -7]
