"use typeshade";

// `new Array(n).fill(v)` takes its element type from `v`, which is no write before the loop.
export function firstMatches(a: u32[], b: u32[], missing: i32): i32[] { //: tiers +webgpu +webgl2
  const n = min(a.length, b.length);
  const out = new Array(n).fill(missing);
  for (let i: u32 = 0; i < n; i++) {
    if (a[i] === b[i]) out[i] = i32(i);
  }
  return out;
}

export function histogram(values: u32[], bins: u32): u32[] { //: tiers +webgpu -webgl2
  const out = new Array(bins + 1).fill(u32(0));
  for (const v of values) {
    out[min(v / 4, bins)] += 1;
  }
  return out;
}

//> firstMatches a=[1, 2, 3, 4, 5] b=[1, 0, 3, 0] missing=-1 => [0, -1, 2, -1]
//> histogram values=[3, 9, 14, 0, 7, 8, 25, 3] bins=3 => [3, 1, 2, 2]
