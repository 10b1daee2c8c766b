"use typeshade";

export function measures(a: vec3, b: vec3): vec3 {
  return vec3(length(a), distance(a, b), dot(a, b));
}

export function scalarMeasures(a: f32, b: f32): vec2 {
  return vec2(length(a), distance(a, b));
}

export function faceNormal(a: vec3, b: vec3, c: vec3): vec3 {
  return normalize(cross(b - a, c - a));
}

export function bounce(ray: vec2, normal: vec2): vec2 {
  return reflect(ray, normal);
}

export function bend(ray: vec2, normal: vec2, eta: f32): vec2 {
  return refract(normalize(ray), normal, eta);
}

export function towardsViewer(normal: vec3, view: vec3): vec3 {
  return faceForward(normal, view, normal);
}

//> measures a=[2, 3, 6] b=[1, 1, 4] @tolerance=1e-05 => [7, 3, 29]
//> scalarMeasures a=-3 b=4.5 @tolerance=1e-05 => [3, 7.5]
//> faceNormal a=[1, 0, 0] b=[0, 2, 0] c=[0, 0, 3] @tolerance=1e-05 => [0.85714287, 0.42857143, 0.2857143]
//> bounce ray=[3, -4] normal=[0, 1] @tolerance=1e-05 => [3, 4]
//> bend ray=[3, -4] normal=[0, 1] eta=0.75 @tolerance=1e-05 => [0.45000002, -0.89302856]
//> bend ray=[4, -3] normal=[0, 1] eta=1.5 @tolerance=1e-05 => [0, 0]
//> towardsViewer normal=[1, 2, 2] view=[0, 0, -1] => [1, 2, 2]
//> towardsViewer normal=[1, 2, 2] view=[0, 0, 1] => [-1, -2, -2]
