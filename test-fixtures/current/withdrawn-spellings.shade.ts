"use typeshade";

// Spellings of several releases in one file. None draws an error or a warning.
const LANES: u32 = 2;

declare const gain: uniform<f32>;
declare let levels: storage<array<f32>>;

let visits: perInvocation<u32> = 10;

function amplify(level: inout<f32>, by: f32): void {
  level *= by;
  visits++;
}

function split(level: f32, whole: out<f32>, @out rest: f32): void {
  whole = floor(level);
  rest = level - whole;
}

const weigh = numerics(["finite-math"], function weigh(whole: f32, rest: f32): f32 {
  return whole * 100. + rest;
});

export const boost = compute([LANES], function boost(id: builtin<"global_invocation_id", vec3u>) {
  if (id.x >= arrayLength(levels)) {
    return;
  }
  amplify(levels[id.x], gain);
  let whole: f32;
  let rest: f32;
  split(levels[id.x], whole, rest);
  levels[id.x] = weigh(whole, rest) + f32(visits);
});

export const negate = workgroup_size([32], function negate(xs: array<f32>): void {
  for (let i: u32 = 0; i < xs.length; i++) {
    xs[i] = -xs[i];
  }
});

//> boost gain=1.5 levels=[1, 2.5, -0.5] @workgroups=[2] => levels=[111.5, 311.75, -88.75]
//> negate xs=[1, -2.5, 4] => xs=[-1, 2.5, -4]
