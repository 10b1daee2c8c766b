"use typeshade";

function half(x: u32, @out rest: u32): u32 {
  rest = x % 2;
  return x / 2;
}

// The counting pass must not make the other writes, and still needs what the call returns.
export function halves(xs: array<u32>, rests: array<u32>, out: array<u32>): u32 {
  for (let i: u32 = 0; i < xs.length; i++) {
    const times = half(xs[i], rests[i]);
    for (let j: u32 = 0; j < times; j++) {
      out.push(xs[i]);
    }
  }
  return out.length;
}
//> halves xs=[5, 1, 2] rests=[9, 9, 9] out=[0, 0, 0, 0] => 3 rests=[1, 1, 0] out=[5, 5, 2, 0]
//> halves xs=[5, 1, 2] rests=[9, 9, 9] out=[0] => 3 out=[5]
//> halves xs=[5] rests=[9] out=[] => 2 out=[]

@workgroup_size([3])
export function twoLoops(xs: array<i32>, out: array<i32>, count: array<u32>) {
  for (const x of xs) {
    if (x < 0) out.push(x);
  }
  for (const x of xs) {
    if (x < 0) continue;
    out.push(x);
  }
  count[0] = out.length;
}
//> twoLoops xs=[1, -2, 3, -4] out=[0, 0, 0, 0, 0] count=[0] => out=[-2, -4, 1, 3, 0] count=[4]

interface Place {
  at: vec3;
  rank: i32;
}

// The second loop searches signed keys, and its range is the size after the first.
export function ranks(keys: array<i32>, places: Map<i32, Place>, out: array<i32>): u32 {
  for (let i: u32 = 0; i < keys.length; i++) {
    places.set(keys[i], { at: vec3(f32(i)), rank: i32(i) });
  }
  for (let i: u32 = 0; i < places.size; i++) {
    const key = i32(i) - 1;
    out[i] = places.has(key) ? places.get(key)!.rank : -9;
  }
  return places.size;
}
//> ranks keys=[1, -1, 1] places=[[7, {"at": [0, 0, 0], "rank": 5}]] out=[0, 0, 0, 0]
//|   => 3 out=[1, -9, 2, 0]
//|   places=[[7, {"at": [0, 0, 0], "rank": 5}], [1, {"at": [2, 2, 2], "rank": 2}], [-1, {"at": [1, 1, 1], "rank": 1}]]
//> ranks keys=[] places=[] out=[4] => 0 places=[] out=[4]

export function floats(xs: array<f32>, seen: Set<f32>) {
  for (const x of xs) {
    seen.add(x);
    seen.add(-x);
  }
}
//> floats xs=[-0.0, 2, "NaN", -2] seen=[2] => seen=[2, 0, -2, "NaN"]
