"use typeshade";

class Ember {
  age: f32;
  pos: vec3;
  kind: u32;
  drift: vec2;
}

interface Wind {
  gust: f32;
  dir: vec2;
}

interface Bounds {
  lo: vec2;
  hi: vec2;
}

// A write to a field of element i is a write to element i. The other fields keep their values.
export function blow(wind: Wind, dt: f32, embers: array<Ember>) {
  const shove = wind.dir * wind.gust * dt;
  for (let i: u32 = 0; i < embers.length; i++) {
    embers[i].drift += shove;
    embers[i].pos.y += dt;
    embers[i].age = embers[i].age + dt;
  }
}

export function boundsOf(embers: array<Ember>, radius: f32, out: array<Bounds>) {
  for (let i: u32 = 0; i < embers.length; i++) {
    const centre = embers[i].pos.xz;
    out[i] = { lo: centre - vec2(radius), hi: centre + vec2(radius) };
  }
}

export function countKind(embers: array<Ember>, kind: u32): u32 {
  let n: u32 = 0;
  for (const e of embers) {
    if (e.kind === kind) {
      n += 1;
    }
  }
  return n;
}

//> blow wind={"gust": 4, "dir": [1, -0.5]} dt=0.5 embers=[{"age": 0, "pos": [0, 0.5, -1], "kind": 7, "drift": [0.25,
//|   -1]}, {"age": 1, "pos": [1, 2.5, -2], "kind": 8, "drift": [0.25, -2]}, {"age": 2, "pos": [2, 4.5, -3], "kind": 7,
//|   "drift": [0.25, -3]}] => embers=[{"age": 0.5, "pos": [0, 1, -1], "kind": 7, "drift": [2.25, -2]}, {"age": 1.5,
//|   "pos": [1, 3, -2], "kind": 8, "drift": [2.25, -3]}, {"age": 2.5, "pos": [2, 5, -3], "kind": 7, "drift": [2.25,
//|   -4]}]
//> boundsOf embers=[{"age": 0, "pos": [0, 0.5, -1], "kind": 7, "drift": [0.25, -1]}, {"age": 1, "pos": [1, 2.5, -2],
//|   "kind": 8, "drift": [0.25, -2]}, {"age": 2, "pos": [2, 4.5, -3], "kind": 7, "drift": [0.25, -3]}] radius=0.25
//|   out=[{"lo": [0, 0], "hi": [0, 0]}, {"lo": [0, 0], "hi": [0, 0]}, {"lo": [0, 0], "hi": [0, 0]}]
//|   => out=[{"lo": [-0.25, -1.25], "hi": [0.25, -0.75]}, {"lo": [0.75, -2.25], "hi": [1.25, -1.75]}, {"lo": [1.75,
//|   -3.25], "hi": [2.25, -2.75]}]
//> countKind embers=[{"age": 0, "pos": [0, 0.5, -1], "kind": 7, "drift": [0.25, -1]}, {"age": 1, "pos": [1, 2.5, -2],
//|   "kind": 8, "drift": [0.25, -2]}, {"age": 2, "pos": [2, 4.5, -3], "kind": 7, "drift": [0.25, -3]}] kind=7 => 2
