"use typeshade";

declare const tint: uniform<vec4>;
declare const levels: storage<array<f32>, "read_write">;
declare const canvas: texture_storage_2d<"rgba8unorm", "write">;

interface Counter {
  count: u32;
}

export function plain(x: f32): f32 { //: tiers -webgpu -webgl2 +cpu "plain function"
  return x + 1;
}

export function tinted(): vec4 { //: tiers -cpu "the binding `tint`"
  return tint;
}

export function slope(x: f32): f32 { //: tiers -cpu "`dpdx`"
  return dpdx(x);
}

export function same<T>(x: T): T { //: tiers -webgpu -webgl2 -cpu "generic"
  return x;
}

export function bumped(counter: Counter): u32 { //: tiers +cpu
  counter.count += 1;
  return counter.count;
}

export function reset(@inout counter: Counter) { //: tiers -cpu "by reference"
  counter = { count: 0 };
}

export function wraps(xs: array<f32>, out: array<f32>) { //: tiers +webgpu -webgl2 "the length of `xs`"
  for (let i: u32 = 0; i < out.length; i++) out[i] = xs[i % xs.length];
}

export function pair(a: array<f32>, b: array<f32>) { //: tiers +webgpu -webgl2 "both `a` and `b`"
  for (let i: u32 = 0; i < a.length; i++) {
    a[i] = 1;
    b[i] = 2;
  }
}

export function halves(w: u32, out: texture_storage_2d<"rgba16float", "write">) { //: tiers +webgpu -cpu "rgba16float"
  for (let i: u32 = 0; i < w; i++) textureStore(out, vec2u(i % w, i / w), vec4(1));
}

@compute([4])
export function fenced(@builtin("local_invocation_index") lane: u32) { //: tiers +webgpu +webgl2 -cpu "`storageBarrier`"
  levels[lane] = 1;
  storageBarrier();
}

@compute([1])
export function dot1() { //: tiers +webgpu -webgl2 -cpu "texture"
  textureStore(canvas, vec2u(0), tint);
}

@vertex
export function corner(): vec4 { //: tiers +webgpu +webgl2 -cpu "vertex entry"
  return tint;
}

@fragment
export function wash(@builtin("position") at: vec4): vec4 { //: tiers +webgpu +webgl2 +cpu
  return tint * at.x;
}
