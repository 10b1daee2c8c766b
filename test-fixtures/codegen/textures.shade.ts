"use typeshade";

// Each texture call, for the outside compilers to judge.

declare const smooth_: sampler;
declare const compare: sampler_comparison;
declare const line: texture_1d<f32>; //: warning backend
declare const plane: texture_2d<f32>;
declare const layers: texture_2d_array<f32>;
declare const counts: texture_2d<u32>;
declare const volume: texture_3d<f32>;
declare const skies: texture_cube_array<f32>;
declare const shadows: texture_depth_2d_array;
declare const shadowCube: texture_depth_cube;
declare const samples: texture_multisampled_2d<i32>;
declare const depths: texture_depth_multisampled_2d;
declare const sums: texture_storage_2d_array<"r32float", "read_write">;

const GREEN: i32 = 1;

function fetch(source: texture_2d<f32>, how: sampler, at: vec2): vec4 {
  return textureSampleBias(source, how, at, 0.5);
}

function put(image: texture_storage_2d_array<"r32float", "read_write">, texel: vec2u, color: vec4): void {
  textureStore(image, texel, 0, textureLoad(image, texel, 1) + color);
}

@fragment
export function everyCall(pixel: builtin<"position">): vec4 {
  const uv = pixel.xy;
  const texel = vec2u(uv);
  let color = fetch(plane, smooth_, uv) + textureSample(line, smooth_, uv.x) + textureLoad(line, texel.x, 0);
  color += textureSampleLevel(line, smooth_, uv.x, 0) + textureSampleLevel(layers, smooth_, uv, texel.x, 1);
  color += textureSampleGrad(volume, smooth_, pixel.xyz, vec3(0), vec3(1)) + textureSample(skies, smooth_, pixel.xyz, 2);
  color += textureGather(GREEN, plane, smooth_, uv) + vec4(textureGather(0, counts, smooth_, uv));
  color += textureGather(shadows, smooth_, uv, 1) + textureGatherCompare(shadowCube, compare, pixel.xyz, 0.5);
  color += textureSampleCompare(shadows, compare, uv, 0, 0.5);
  color += textureSampleCompareLevel(shadowCube, compare, pixel.xyz, 0.5) + textureLoad(depths, texel, texel.y);
  color += vec4(textureLoad(samples, vec2i(texel), 1)) + textureLoad(layers, texel, 1, texel.x);
  color += f32(textureNumLayers(skies) + textureNumSamples(samples) + textureDimensions(volume, 1).z);
  color += f32(textureDimensions(line) + textureDimensions(sums).y);
  put(sums, texel, color);
  return color;
}
