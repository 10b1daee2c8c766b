"use typeshade";

// Positions in metres from the centre of the Earth, where one f32 step is half a metre.
export function offsetFromCamera(point: vec3f64, camera: vec3d): vec3 {
  return vec3(point - camera);
}

export function measures(a: vec3f64, b: vec3f64): vec3f64 {
  return vec3f64(dot(a, b), length(a), distance(a, b));
}

export function upAt(point: vec3f64): vec3f64 {
  return normalize(point);
}

export function withinTile(point: vec3f64, tileSize: f64): vec2f64 {
  const ground = point.zx;
  return fract(ground / tileSize) * tileSize;
}

export function lanesOf(point: vec3f64): f64 {
  return point[2] - point.y;
}

//> offsetFromCamera point=[4198945.125, 174747.0625, 4781887.1875] camera=[4198940.0625, 174750.5, 4781887.25]
//|   => [5.0625, -3.4375, -0.0625]
//> measures a=[4198945.125, 174747.0625, 4781887.1875] b=[4198940.0625, 174750.5, 4781887.25] @tolerance=1e-12
//|   => [40528101414991.586, 6366170.102392042, 6.119576680620972]
//> upAt point=[4198945.125, 174747.0625, 4781887.1875] @tolerance=1e-12
//|   => [0.659571619586834, 0.02744932348482804, 0.751140341930738]
//> withinTile point=[4198945.125, 174747.0625, 4781887.1875] tileSize=16 @tolerance=1e-06 => [15.1875, 1.125]
//> lanesOf point=[4198945.125, 174747.0625, 4781887.1875] @tolerance=1e-12 => 4607140.125
