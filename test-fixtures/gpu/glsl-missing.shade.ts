"use typeshade";

declare const strip: texture_1d<f32>; //: warning backend "texture_1d"
declare const half: uniform<f32>;

@fragment
export function paint(): vec4 {
  return textureLoad(strip, 0, 0) * half;
}
