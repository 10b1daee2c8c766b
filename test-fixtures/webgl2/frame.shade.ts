"use typeshade";

// One picture that shows which way is up, and uses a uniform, an override, a texture, `f64` and derivatives.

const x: override<f32> = 0.25;

export class View {
  size: vec2;
  tints: array<f32, 3>;
  origin: f64;
}

declare const view: uniform<View>;
declare const photo: texture_2d<f32>;
declare const repeating: sampler;

function lookUp(image: texture_2d<f32>, how: sampler, uv: vec2): vec3 {
  return textureSample(image, how, uv * 2.).rgb;
}

@fragment
export function picture(@builtin("position") position: vec4): vec4 { //: tiers +webgl2
  const uv = position.xy / view.size;
  const slope = dpdy(uv.y) * view.size.y;
  const sampled = lookUp(photo, repeating, uv);
  if (distance(uv, vec2(0.75, 0.25)) < 0.1) {
    discard;
  }
  const stripe = f32(fract(view.origin + f64(uv.x * 4.)));
  const ramp = vec3(stripe, uv.y, slope * x) * view.tints[(i32(position.x) - 40) % 3 + 2 >> 1];
  return vec4(uv.y > 0.5 ? sampled : ramp, 0.5);
}
