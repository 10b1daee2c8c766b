"use typeshade";

interface Look {
  size: vec2;
  blue: f32;
}

const LANES: override<u32> = 4;
const STEP: override<u32> = 1;

declare const marks: storage<array<u32>, "read_write">;
declare const visits: storage<atomic<u32>, "read_write">;
declare const cells: storage<array<u32>, "read_write">;
declare const look: uniform<Look>;
declare const picture: texture_2d<f32>;
declare const picker: sampler;

@compute([LANES])
export function mark(@builtin("global_invocation_id") id: vec3u) {
  atomicAdd(visits, 1);
  if (id.x < marks.length) {
    marks[id.x] += STEP;
  }
}

@compute([4])
export function bump(@builtin("global_invocation_id") id: vec3u) {
  cells[id.x] += 1;
}

@compute([2])
export function meet(@builtin("local_invocation_index") lane: u32) {
  workgroupBarrier();
  marks[lane] = 7;
}

@fragment
export function gradient(@builtin("position") at: vec4): vec4 {
  if (at.x < 1. && at.y < 1.) {
    discard;
  }
  return vec4(floor(at.xy) / (look.size - vec2(1.)), look.blue, 0.25);
}

@fragment
export function tile(@builtin("position") at: vec4): vec4 {
  return textureSample(picture, picker, at.xy / 2.);
}

@vertex
export function corner(@builtin("vertex_index") index: u32): vec4 {
  return vec4(f32(index), 0., 0., 1.);
}
