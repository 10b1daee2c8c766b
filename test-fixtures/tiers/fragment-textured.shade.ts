"use typeshade";

declare const photo: texture_2d<f32>;
declare const bilinear: sampler;

function lookUp(uv: vec2): vec4 {
  return textureSample(photo, bilinear, uv);
}

// The CPU cannot draw an entry that reaches a texture.
@fragment
export function drawPhoto(@builtin("position") p: vec4): vec4 { //: tiers +webgpu +webgl2 -cpu
  return lookUp(p.xy / 512.);
}
