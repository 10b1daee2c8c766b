"use typeshade";

// No operand here could be computed before the branch or the loop.
declare const relief: texture_2d<f32>;
declare const bilinear: sampler;
declare const cursor: storage<atomic<u32>, "read_write">;

@fragment
export function underBranch(@location(0) uv: vec2): vec4 {
  const rightSide = uv.x > 0.5;
  if (rightSide) {
    const shift = f32(atomicAdd(cursor, 1)) * 0.001;
    return textureSample(relief, bilinear, uv + shift); //: error uniformity
  }
  return vec4(0.);
}

@fragment
export function marching(@location(0) uv: vec2): vec4 {
  let at = uv;
  for (let k: u32 = 0; k < 16; k++) {
    const height = textureSample(relief, bilinear, at).x; //: error uniformity
    if (at.x + height > 1.) {
      break;
    }
    at += vec2(height * 0.1, 0.);
  }
  return vec4(at, 0., 1.);
}

@fragment
export function shrinking(@builtin("position") p: vec4): vec4 {
  let x = p.x;
  let blur = 0.;
  while (x > 1.) {
    blur += fwidth(x); //: error uniformity
    x *= 0.5;
  }
  return vec4(blur);
}
