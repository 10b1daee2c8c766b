"use typeshade";

// The one accepted coordinate is (i % W, i / W), with one W.
export function sideways(dst: texture_storage_2d<"rgba8unorm", "write">, w: u32, h: u32) {
  for (let i: u32 = 0; i < w * h; i++) { //: warning write-own-element
    textureStore(dst, vec2u(i / w, i % w), vec4(1.));
  }
}

export function twoWidths(dst: texture_storage_2d<"rgba8unorm", "write">, w: u32, h: u32) {
  for (let i: u32 = 0; i < w * h; i++) { //: warning write-own-element
    textureStore(dst, vec2u(i % w, i / h), vec4(1.));
  }
}

export function plotPoints(points: array<vec2u>, dst: texture_storage_2d<"rgba8unorm", "write">) {
  for (let i: u32 = 0; i < points.length; i++) { //: warning write-own-element
    textureStore(dst, points[i], vec4(1., 0., 0., 1.));
  }
}

export function dragRight(heat: texture_storage_2d<"r32float", "read_write">, w: u32, h: u32) {
  for (let i: u32 = 0; i < w * h; i++) { //: warning read-own-element
    const beside = textureLoad(heat, vec2u((i + 1) % w, i / w));
    textureStore(heat, vec2u(i % w, i / w), beside);
  }
}
