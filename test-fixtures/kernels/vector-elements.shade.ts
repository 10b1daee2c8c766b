"use typeshade";

// A vec3 element is padded to 16 bytes on the GPU, and the caller never sees the padding.
export function translate(offset: vec3, gain: f32, points: array<vec3>) {
  for (let i: u32 = 0; i < points.length; i++) {
    points[i] = points[i] * gain + offset;
  }
}

// The length counts vectors, not their components.
export function flipV(uvs: array<vec2>): u32 {
  for (let i: u32 = 0; i < uvs.length; i++) {
    uvs[i].y = 1. - uvs[i].y;
  }
  return uvs.length;
}

export function triangleCentres(points: array<vec3>, triangles: array<vec3u>, out: array<vec4>) {
  for (let i: u32 = 0; i < triangles.length; i++) {
    const t = triangles[i];
    out[i] = vec4(points[t.x] + points[t.y] + points[t.z], 3.);
  }
}

//> translate offset=[1, -2, 0.5] gain=2 points=[[0, 0, 0], [1, 2, 3], [-4, 0.25, 8]]
//|   => points=[[1, -2, 0.5], [3, 2, 6.5], [-7, -1.5, 16.5]]
//> flipV uvs=[[0, 0], [0.5, 0.25], [1, 1]] => 3 uvs=[[0, 1], [0.5, 0.75], [1, 0]]
//> triangleCentres points=[[0, 0, 0], [3, 0, 0], [0, 3, 0], [0, 0, 3]] triangles=[[0, 1, 2], [1, 2, 3]]
//|   out=[[0, 0, 0, 0], [0, 0, 0, 0]] => out=[[3, 3, 0, 3], [3, 3, 3, 3]]
