"use typeshade";

const LARGEST: i32 = 2147483647;
const PRIME: u32 = 2654435761;
const LIGHT = normalize(vec3(0, 3, 4));
const BLEND: f32 = mix(2, 4, 0.5);
declare const PARTS: override<u32>;
const GAIN: override<f32> = -4;

declare const out: storage<array<u32>, "read_write">;

//> wrapped => [-2147483648, -2147483648, -2, -2147483648]
export function wrapped(): vec4i {
  return vec4i(LARGEST + 1, -(LARGEST + 1), LARGEST << 1, (LARGEST + 1) / -1);
}

//> hashed => 1013904226
export function hashed(): u32 {
  return PRIME * 2;
}

//> folded => [0, 0.6, 0.8, 3]
export function folded(): vec4 {
  return vec4(LIGHT, BLEND);
}

//> largestFloat => 3.4028234663852886e38
export function largestFloat(): f32 {
  return 3.4028234663852886e38;
}

//> cutField x=4026531840 => 3
export function cutField(x: u32): u32 {
  return extractBits(x, 30, 8);
}

//> shifted x=1 by=33 => [2, 0]
export function shifted(x: u32, by: i32): vec2u {
  return vec2u(x << by, x >> by);
}

// WGSL would refuse to make this pipeline, although neither operation runs.
//> overridden out=[12, 0] => out=[12, 7]
//> overridden out=[12, 0] @constants={"PARTS": 3, "GAIN": 4} => out=[4, 2]
@compute([1])
export function overridden(): void {
  if (PARTS > 0) out[0] /= PARTS;
  out[1] = GAIN > 0 ? u32(sqrt(GAIN)) : 7;
}
