"use typeshade";

import { hash32, uniform, xorshift32 } from "typeshade/random";

// The imported function does not hide the resource type of its name.
declare const seed: uniform<u32>;
declare const draws: storage<array<f32>, "read_write">;

export function words(state: u32): vec3u {
  return vec3u(xorshift32(state), hash32(state), hash32(xorshift32(xorshift32(state))));
}

// Scaled to a whole number, so that every bit is compared.
export function scaledDraw(word: u32): f32 {
  return uniform(word) * 16777216;
}

@compute([4])
export function drawAll(id: builtin<"global_invocation_id">) {
  if (id.x < draws.length) draws[id.x] = uniform(hash32(seed ^ id.x));
}

//> words state=0 => [0, 0, 0]
//> words state=1 => [270369, 1753845952, 561418495]
//> words state=2463534242 => [723471715, 3986120893, 1642939890]
//> words state=4294967295 => [253983, 1734902346, 4065689200]
//> scaledDraw word=255 => 0
//> scaledDraw word=3735928559 => 14593470
//> scaledDraw word=4294967295 => 16777215
//> drawAll seed=2026 draws=[0, 0, 0, 0, 0] @workgroups=[2]
//|   => draws=[0.2570776343345642, 0.627610445022583, 0.4167478084564209, 0.16728270053863525, 0.9880249500274658]
