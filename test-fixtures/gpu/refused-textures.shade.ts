"use typeshade";

declare const picture: texture_2d<f32>;
declare const labels: texture_2d<u32>;
declare const pages: texture_2d_array<f32>;
declare const sky: texture_cube<f32>;
declare const shadow: texture_depth_2d;
declare const canvas: texture_storage_2d<"rgba8unorm", "write">;
declare const bilinear: sampler;

declare const blended: texture_storage_2d<"rgba8unorm", "read_write">; //: error unknown-type

export function floatTexel(uv: vec2): vec4 {
  return textureLoad(picture, uv, 0); //: error texture-argument
}

export function integerCoordinate(at: vec2i): vec4 {
  return textureSampleLevel(picture, bilinear, at, 0.); //: error texture-argument
}

export function flatDirection(uv: vec2): vec4 {
  return textureSampleLevel(sky, bilinear, uv, 0.); //: error texture-argument
}

export function integerLevel(uv: vec2, level: i32): vec4 {
  return textureSampleLevel(picture, bilinear, uv, level); //: error texture-argument
}

export function fractionalLayer(uv: vec2): vec4 {
  return textureSampleLevel(pages, bilinear, uv, 1.5, 0.); //: error texture-argument
}

export function filteredIntegers(uv: vec2): void {
  textureSampleLevel(labels, bilinear, uv, 0.); //: error type-mismatch
}

export function ordinarySampler(uv: vec2): f32 {
  return textureSampleCompareLevel(shadow, bilinear, uv, 0.5); //: error type-mismatch
}

export function plainDepth(at: vec2i): f32 {
  return textureLoad(shadow, at, 0); //: error type-mismatch
}

export function storeToSampled(at: vec2i): void {
  textureStore(picture, at, vec4(1.)); //: error type-mismatch
}

export function loadWriteOnly(at: vec2i): vec4 {
  return textureLoad(canvas, at); //: error type-mismatch
}
