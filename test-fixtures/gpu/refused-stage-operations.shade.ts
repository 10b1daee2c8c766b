"use typeshade";

declare const picture: texture_2d<f32>;
declare const bilinear: sampler;
declare const canvas: texture_storage_2d<"rgba8unorm", "write">;
declare const visits: storage<atomic<u32>, "read_write">;
declare const results: storage<array<f32>, "read_write">;

// Neither helper is wrong until an entry of another stage reaches it.
function slope(x: f32): f32 {
  return dpdx(x);
}

function steepness(x: f32): f32 {
  return abs(slope(x));
}

@fragment export function edges(@builtin("position") p: vec4): vec4 { return vec4(steepness(p.z)); }

@compute([1]) export function throughHelpers(): void { results[0] = steepness(results[1]); } //: error stage-operation

@compute([1]) export function implicitLevel(): void { results[0] = textureSample(picture, bilinear, vec2(0.5)).x; } //: error stage-operation

@compute([1]) export function discards(): void { discard; } //: error stage-operation

@vertex export function counts(): vec4 { return vec4(f32(atomicAdd(visits, 1))); } //: error stage-operation

@vertex export function paints(): vec4 { textureStore(canvas, vec2i(0, 0), vec4(1.)); return vec4(0.); } //: error stage-operation

@fragment export function waits(): vec4 { workgroupBarrier(); return vec4(0.); } //: error barrier-placement

@compute([1])
export function barrierValue(): void {
  const done = storageBarrier(); //: error barrier-placement
}
