"use typeshade";

export function keepEven(xs: array<u32>, out: array<u32>): u32 { //: tiers +webgpu -webgl2 +cpu
  for (const x of xs) {
    if (x % 2 === 0) {
      out.push(x);
    }
  }
  return out.length;
}

export function collect(xs: array<u32>, seen: Set<u32>) { //: tiers +webgpu -webgl2 +cpu
  for (const x of xs) {
    seen.add(x);
  }
}

// The write is at i, but WebGL2 runs no function that takes a collection.
export function weigh(ids: array<u32>, weights: Map<u32, f32>, out: array<f32>) { //: tiers +webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < ids.length; i++) {
    out[i] = weights.has(ids[i]) ? weights.get(ids[i])! : 0.;
  }
}

export function paint(colour: vec4, w: u32, h: u32, dst: texture_storage_2d<"rgba8unorm", "write">) { //: tiers +webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < w * h; i++) {
    textureStore(dst, vec2u(i % w, i / w), colour);
  }
}

export function alphaPlane(src: texture_2d<f32>, w: u32, out: array<f32>) { //: tiers +webgpu -webgl2 +cpu
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = textureLoad(src, vec2u(i % w, i / w), 0).a;
  }
}
