"use typeshade";

interface Rings {
  centre: vec2;
  spacing: f32;
}

declare const rings: uniform<Rings>;

// A helper is called on the CPU.
export function ringAt(p: vec2, spacing: f32): f32 { //: tiers +cpu
  return fract(length(p) / spacing);
}

// A full-screen entry that only computes is drawn on every tier.
@fragment
export function drawRings(@builtin("position") p: vec4): vec4 { //: tiers +webgpu +webgl2 +cpu
  return vec4(vec3(ringAt(p.xy - rings.centre, rings.spacing)), 1.);
}
