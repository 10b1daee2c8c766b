"use typeshade";

// What a collection holds during the loop depends on the iterations before, so the loop stays on the CPU.
export function markFirsts(ids: array<u32>, seen: Set<u32>, out: array<u32>) {
  for (let i: u32 = 0; i < ids.length; i++) { //: warning read-while-collecting
    out[i] = seen.has(ids[i]) ? 0 : 1;
    seen.add(ids[i]);
  }
}

export function atMost(ids: array<u32>, limit: u32, seen: Set<u32>) {
  for (const id of ids) { //: warning read-while-collecting
    if (seen.size < limit) {
      seen.add(id);
    }
  }
}

export function totalsByKey(keys: array<u32>, amounts: array<f32>, totals: Map<u32, f32>) {
  for (let i: u32 = 0; i < keys.length; i++) { //: warning read-while-collecting
    const key = keys[i];
    const before = totals.has(key) ? totals.get(key)! : 0.;
    totals.set(key, before + amounts[i]);
  }
}

// The length of a pushed array is the count so far, not the capacity.
export function firstMatches(xs: array<f32>, limit: u32, out: array<u32>): u32 {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning read-while-collecting
    if (xs[i] > 0. && out.length < limit) {
      out.push(i);
    }
  }
  return out.length;
}

export function relativeToFirst(xs: array<i32>, out: array<i32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning read-while-collecting
    if (i === 0) {
      out.push(xs[i]);
    } else {
      out.push(xs[i] - out[0]);
    }
  }
}

//> markFirsts ids=[3, 1, 3, 8] seen=[8] out=[9, 9, 9, 9] @tier="cpu" => seen=[8, 3, 1] out=[1, 1, 0, 0]
//> atMost ids=[5, 5, 6, 7, 8] limit=3 seen=[] @tier="cpu" => seen=[5, 6, 7]
//> totalsByKey keys=[2, 1, 2] amounts=[1, 2, 0.5] totals=[[1, 10]] @tier="cpu" => totals=[[1, 12], [2, 1.5]]
//> firstMatches xs=[1, -1, 2, 3] limit=2 out=[99, 99, 99, 99, 99] @tier="cpu" => 2 out=[0, 2, 99, 99, 99]
//> relativeToFirst xs=[10, 12, 7] out=[99, 99, 99, 99] @tier="cpu" => out=[10, 2, -3, 99]
