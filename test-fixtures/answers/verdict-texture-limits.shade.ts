"use typeshade";

// By default a stage has 16 sampled textures and 16 samplers.
declare const t0: texture_2d<f32>;
declare const t1: texture_2d<f32>;
declare const t2: texture_2d<f32>;
declare const t3: texture_2d<f32>;
declare const t4: texture_2d<f32>;
declare const t5: texture_2d<f32>;
declare const t6: texture_2d<f32>;
declare const t7: texture_2d<f32>;
declare const t8: texture_2d<f32>;
declare const t9: texture_2d<f32>;
declare const t10: texture_2d<f32>;
declare const t11: texture_2d<f32>;
declare const t12: texture_2d<f32>;
declare const t13: texture_2d<f32>;
declare const t14: texture_2d<f32>;
declare const t15: texture_2d<f32>;
declare const t16: texture_2d<f32>;
declare const s0: sampler;
declare const s1: sampler;
declare const s2: sampler;
declare const s3: sampler;
declare const s4: sampler;
declare const s5: sampler;
declare const s6: sampler;
declare const s7: sampler;
declare const s8: sampler;
declare const s9: sampler;
declare const s10: sampler;
declare const s11: sampler;
declare const s12: sampler;
declare const s13: sampler;
declare const s14: sampler;
declare const s15: sampler;
declare const s16: sampler;

function sixteen(uv: vec2): vec4 {
  return textureSample(t0, s0, uv) + textureSample(t1, s1, uv) + textureSample(t2, s2, uv) +
    textureSample(t3, s3, uv) + textureSample(t4, s4, uv) + textureSample(t5, s5, uv) +
    textureSample(t6, s6, uv) + textureSample(t7, s7, uv) + textureSample(t8, s8, uv) +
    textureSample(t9, s9, uv) + textureSample(t10, s10, uv) + textureSample(t11, s11, uv) +
    textureSample(t12, s12, uv) + textureSample(t13, s13, uv) + textureSample(t14, s14, uv) +
    textureSample(t15, s15, uv);
}

@fragment
export function atTheLimits(@builtin("position") p: vec4): vec4 { //: tiers +webgpu
  return sixteen(p.xy);
}

@fragment
export function tooManyTextures(@builtin("position") p: vec4): vec4 { //: tiers -webgpu
  return sixteen(p.xy) + textureSample(t16, s0, p.xy);
}

@fragment
export function tooManySamplers(@builtin("position") p: vec4): vec4 { //: tiers -webgpu
  return sixteen(p.xy) + textureSample(t0, s16, p.zw);
}
