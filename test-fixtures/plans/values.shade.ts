"use typeshade";

interface Brush {
  tint: vec3;
  size: f32;
  turn: mat2;
}

interface Dab {
  at: vec2;
  color: vec3;
}

// A struct goes to a uniform, and a value that holds an array to a storage buffer.
export function paint(brush: Brush, weights: array<f32, 3>, dabs: array<Dab>) {
  for (let i: u32 = 0; i < dabs.length; i++) {
    dabs[i].at = brush.turn * dabs[i].at * brush.size;
    dabs[i].color = brush.tint * weights[i];
  }
}
//> paint brush={"tint": [1, 2, 3], "size": 2, "turn": [0, 1, -1, 0]} weights=[1, 2, 4]
//|   dabs=[{"at": [1, 0], "color": [0, 0, 0]}, {"at": [0, 3], "color": [0, 0, 0]}]
//|   => dabs=[{"at": [0, 2], "color": [1, 2, 3]}, {"at": [-6, 0], "color": [2, 4, 6]}]

export function shift(by: vec2f64, scale: f64, points: array<vec2f64>): f64 {
  let total: f64 = 0.;
  for (let i: u32 = 0; i < points.length; i++) {
    points[i] = points[i] + by;
    total += points[i].x * scale;
  }
  return total;
}
//> shift by=[1e-10, 2] scale=2 points=[[1, 1], [3, 0.1]] @tolerance=1e-13
//|   => 8.0000000004 points=[[1.0000000001, 3], [3.0000000001, 2.1]]
//> shift by=[1e-10, 2] scale=2 points=[[1, 1]] @tolerance=1e-13 @fp64="integer" => 2.0000000002

// Seventy bytes or more to a slot leave room for fewer invocations in a workgroup.
export function wide(vs: array<vec4>): vec4 {
  let sum = vec4(0.);
  let low = vec4(9.);
  let high = vec4(0.);
  let squares = vec4(0.);
  let product = vec4(1.);
  for (const v of vs) {
    sum += v;
    low = min(low, v);
    high = max(high, v);
    squares += v * v;
    product *= v;
  }
  return sum + low + high + squares + product;
}
//> wide vs=[[1, 2, 3, 4], [2, 2, 2, 2]] => [13, 20, 29, 40]

interface Verdict {
  isEven: bool;
  flags: vec2b;
}

export function judge(n: u32, flip: bool, @inout seen: u32): Verdict {
  seen += n;
  return { isEven: n % 2 === 0, flags: vec2b(flip, !flip) };
}
//> judge n=4 flip=true seen=1 => {"isEven": true, "flags": [true, false]} seen=5

const WIDTH: override<u32> = 4;
const GAIN: override<f32> = 1.;
declare const unusedFirst: uniform<f32>;
declare const levels: storage<array<f32>, "read_write">;

@compute([WIDTH])
export function amplify(@builtin("global_invocation_id") id: vec3u) {
  if (id.x < levels.length) {
    levels[id.x] *= GAIN;
  }
}
//> amplify levels=[1, 2, 3] @constants={"GAIN": 2, "WIDTH": 1} @workgroups=[2] => levels=[2, 4, 3]

export function lastLevel(): f32 {
  return levels[levels.length - 1] * GAIN;
}
//> lastLevel levels=[1, 2, 3] @constants={"GAIN": 2} => 6
