"use typeshade";

declare const atlas: texture_2d<f32>;
declare const filtering: sampler;

function zoomed(at: vec2): vec4 {
  const scaled = at * 0.25;
  return textureSample(atlas, filtering, scaled);
}

@fragment
export function paint(@location(0) at: vec2): vec4 { //: tiers +webgpu +webgl2
  if (at.y < 0.3) {
    return zoomed(at);
  }
  return textureSample(atlas, filtering, at);
}
