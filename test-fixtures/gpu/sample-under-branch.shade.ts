"use typeshade";

// Each operand is settled above its branch, so its gradients are taken there.

declare const photo: texture_2d<f32>;
declare const bilinear: sampler;

function tinted(uv: vec2): vec4 {
  return textureSample(photo, bilinear, uv * 2) * 0.5;
}

@fragment
export function direct(@location(0) uv: vec2): vec4 { //: tiers +webgpu +webgl2
  if (uv.x < 0.5) return textureSample(photo, bilinear, uv + 0.25);
  return vec4(0);
}

@fragment
export function throughHelper(@location(0) uv: vec2): vec4 { //: tiers +webgpu +webgl2
  return uv.x < 0.5 ? tinted(uv) : vec4(dpdx(uv.y));
}
