"use typeshade";

class Meter {
  level: f32 = 0;
  feed(x: f32) {
    this.level += x;
  }
}

export function variables(xs: array<f32>, out: array<f32>): f32 {
  let s = 1.;
  let pair = vec2(0);
  const meter = new Meter();
  for (const x of xs) s = x; //: warning reduction-shape "depends on their order"
  for (const x of xs) s -= x; //: warning reduction-shape "`s += -x`"
  for (const x of xs) s = s * 0.5 + x; //: warning reduction-shape "the one before"
  for (const x of xs) if (x < s) s = x; //: warning reduction-shape "`s = min(s, x)`"
  for (const x of xs) pair.x += x; //: warning reduction-shape "a part of `pair`"
  for (const x of xs) meter.feed(x); //: warning reduction-shape "through a call"
  for (const x of xs) { //: warning reduction-shape "both `+` and `max`"
    s += x;
    s = max(s, 0);
  }
  for (let i: u32 = 0; i < xs.length; i++) { //: warning reduction-shape "running value"
    s += xs[i];
    out[i] = s;
  }
  return s + pair.x + meter.level;
}

export function flagged(xs: array<f32>): bool {
  let isFound = false;
  for (const x of xs) if (x > 0) isFound = true; //: warning reduction-shape "`isFound = isFound | (x > 0)`"
  return isFound;
}

export function digits(ds: array<u32>): u32 {
  return ds.reduce((number: u32, d) => number * 10 + d, 0); //: warning reduction-shape "callback"
}
//> digits ds=[4, 0, 7] @tier="cpu" => 407

export function collecting(ids: array<u32>, known: Set<u32>, ranks: Map<u32, u32>, queue: array<u32>) {
  for (const id of ids) if (!known.has(id)) known.add(id); //: warning read-while-collecting "without the test"
  for (const id of ids) ranks.set(id, ranks.size); //: warning read-while-collecting "`ranks`"
  for (const id of ids) if (queue.length < 2) queue.push(id); //: warning read-while-collecting "capacity"
}
//> collecting ids=[7, 8, 9] known=[] ranks=[] queue=[0, 0, 0] @tier="cpu"
//|   => known=[7, 8, 9] ranks=[[7, 0], [8, 1], [9, 2]] queue=[7, 8, 0]
