"use typeshade";

export function brighten(w: u32, n: u32, src: texture_2d<f32>, dst: texture_storage_2d<"rgba8unorm", "write">) {
  for (let i: u32 = 0; i < n; i++) {
    const at = vec2u(i % w, i / w);
    textureStore(dst, at, textureLoad(src, at, 0) * 2.);
  }
}
//> brighten w=1 n=2 src={"width": 1, "height": 2, "texels": [[0.1, 0, 1, 0.5], [0, 0.3, -1, 0]]}
//|   dst={"width": 2, "height": 2}
//|   => dst={"width": 2, "height": 2, "texels": [[0.2, 0, 1, 1], [0, 0, 0, 0], [0, 0.6, 0, 0], [0, 0, 0, 0]]}

export function countUp(w: u32, n: u32, cells: texture_storage_2d<"r32sint", "read_write">) {
  for (let i: u32 = 0; i < n; i++) {
    const at = vec2u(i % w, i / w);
    textureStore(cells, at, textureLoad(cells, at) + vec4i(i32(textureDimensions(cells).x)));
  }
}
//> countUp w=2 n=2 cells={"width": 2, "height": 1, "texels": [[-5, 0, 0, 0], [7, 0, 0, 0]]}
//|   => cells={"width": 2, "height": 1, "texels": [[-3, 0, 0, 1], [9, 0, 0, 1]]}
