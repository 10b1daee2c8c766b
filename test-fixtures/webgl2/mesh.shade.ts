"use typeshade";

class Camera {
  view: mat4;
  light: vec3;
}

class Corner {
  @builtin("position") position: vec4;
  @location(0) normal: vec3;
  @location(1) material: u32;
}

const AMBIENT: override<f32> = 0.1;

declare const camera: uniform<Camera>;
declare const colours: storage<array<vec3>>;
declare const shadows: texture_depth_2d_array;
declare const nearer: sampler_comparison;

@vertex
export function place(at: vec3, normal: vec3, @builtin("instance_index") instance: u32): Corner { //: tiers +webgl2
  return { position: camera.view * vec4(at, 1.), normal, material: instance % colours.length };
}

@fragment
export function shade(input: Corner): vec4 { //: tiers +webgl2
  const lit = textureSampleCompareLevel(shadows, nearer, input.position.xy, 1, input.position.z);
  const diffuse = saturate(dot(normalize(input.normal), camera.light));
  return vec4(colours[input.material] * (AMBIENT + lit * diffuse), 1.);
}
