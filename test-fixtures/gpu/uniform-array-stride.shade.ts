"use typeshade";

// In a uniform, each element of these arrays takes 16 bytes.
interface Stencil {
  count: u32;
  weights: array<f32, 3>;
  offsets: array<vec2, 2>;
  floorValue: f32;
}

declare const stencil: uniform<Stencil>;
declare const samples: storage<array<f32>>;
declare const results: storage<array<vec4>, "read_write">;

// Takes a plain array, so the padding must not reach it.
function spread(ws: array<f32, 3>): f32 {
  return ws[2] - ws[0];
}

@compute([4])
export function convolve(@builtin("global_invocation_id") gid: vec3u): void {
  if (gid.x >= results.length) {
    return;
  }
  let acc = stencil.floorValue;
  for (let k: u32 = 0; k < stencil.count; k++) {
    acc += stencil.weights[k] * samples[gid.x + k];
  }
  const copied = stencil.offsets;
  const at = copied[gid.x % 2];
  results[gid.x] = vec4(acc, spread(stencil.weights), at.x, at.y);
}

//> convolve stencil={"count": 3, "weights": [0.25, 2, -1.5], "offsets": [[1, 2], [3, 4]], "floorValue": 100}
//|   samples=[4, 8, -2, 16, 1] results=[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]] @workgroups=[1]
//|   => results=[[120, -1.75, 1, 2], [74, -1.75, 3, 4], [130, -1.75, 1, 2]]
//> convolve stencil={"count": 1, "weights": [0.25, 2, -1.5], "offsets": [[1, 2], [3, 4]], "floorValue": 100}
//|   samples=[4, 8, -2, 16, 1] results=[[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]] @workgroups=[1]
//|   => results=[[101, -1.75, 1, 2], [102, -1.75, 3, 4], [99.5, -1.75, 1, 2]]
