"use typeshade";

// The proof accepts every loop here, so there is no warning. The functions still have no GPU form.

// No atomic multiplies.
export function productByGroup(groups: array<u32>, xs: array<i32>, out: array<i32>) { //: tiers -webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    out[groups[i]] *= xs[i];
  }
}

// One loop scatters into the array, and another writes it in place.
export function freshCounts(keys: array<u32>, counts: array<u32>) { //: tiers -webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < counts.length; i++) {
    counts[i] = 0;
  }
  for (const k of keys) {
    counts[k] += 1;
  }
}

// The result reads an element.
export function squareAndPeek(xs: array<f32>): f32 { //: tiers -webgpu +cpu
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = xs[i] * xs[i];
  }
  return xs[0];
}

// One loop pushes onto two arrays.
export function splitBySign(xs: array<i32>, below: array<i32>, rest: array<i32>): u32 { //: tiers -webgpu -webgl2 +cpu
  for (const x of xs) {
    if (x < 0) {
      below.push(x);
    } else {
      rest.push(x);
    }
  }
  return below.length;
}

// One loop pushes and reduces.
export function keepAndTotal(xs: array<i32>, out: array<i32>): i32 { //: tiers -webgpu -webgl2 +cpu
  let s: i32 = 0;
  for (const x of xs) {
    if (x > 0) {
      out.push(x);
      s += x;
    }
  }
  return s;
}

// Two loops add to one Set.
export function unionOf(a: array<u32>, b: array<u32>, seen: Set<u32>) { //: tiers -webgpu -webgl2 +cpu
  for (const x of a) {
    seen.add(x);
  }
  for (const x of b) {
    seen.add(x);
  }
}

// An add inside an inner loop.
export function bytesOf(words: array<u32>, seen: Set<u32>) { //: tiers -webgpu -webgl2 +cpu
  for (const w of words) {
    for (let shift: u32 = 0; shift < 32; shift += 8) {
      seen.add((w >> shift) & 255);
    }
  }
}

// A loop adds after one that reads.
export function checkThenAdd(ids: array<u32>, seen: Set<u32>, out: array<u32>) { //: tiers -webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < ids.length; i++) {
    out[i] = seen.has(ids[i]) ? 1 : 0;
  }
  for (const id of ids) {
    seen.add(id);
  }
}

//> productByGroup groups=[0, 1, 0] xs=[2, -3, 5] out=[1, 2] @tier="cpu" => out=[10, -6]
//> freshCounts keys=[1, 1, 0] counts=[9, 9, 9] @tier="cpu" => counts=[1, 2, 0]
//> squareAndPeek xs=[3, 4] @tier="cpu" => 9 xs=[9, 16]
//> splitBySign xs=[1, -2, 0, -4] below=[9, 9, 9] rest=[9, 9, 9] @tier="cpu" => 2 below=[-2, -4, 9] rest=[1, 0, 9]
//> keepAndTotal xs=[1, -2, 5] out=[9, 9, 9] @tier="cpu" => 6 out=[1, 5, 9]
//> unionOf a=[3, 1] b=[1, 2] seen=[] @tier="cpu" => seen=[3, 1, 2]
//> bytesOf words=[16908546, 4278190081] seen=[] @tier="cpu" => seen=[2, 1, 0, 255]
//> checkThenAdd ids=[1, 2, 2] seen=[1] out=[9, 9, 9] @tier="cpu" => seen=[1, 2] out=[1, 0, 0]
