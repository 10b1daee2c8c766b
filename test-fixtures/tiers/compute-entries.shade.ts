"use typeshade";

declare const xs: storage<array<f32>>;
declare const ys: storage<array<f32>, "read_write">;
declare const hits: storage<array<atomic<u32>>, "read_write">;
declare const photo: texture_2d<f32>;

let tile: workgroup<array<f32, 64>>;

function stage(lane: u32, x: f32): void {
  tile[lane] = x;
  workgroupBarrier();
}

// An entry is not proved: it runs as written, and WebGL2 runs it in passes.
@compute([64])
export function reverseCopy(@builtin("global_invocation_id") gid: vec3u) { //: tiers +webgpu +webgl2 +cpu
  if (gid.x < xs.length) {
    ys[xs.length - 1 - gid.x] = xs[gid.x];
  }
}

@compute([64])
export function countPositive(@builtin("global_invocation_id") gid: vec3u) { //: tiers +webgpu +webgl2 +cpu
  if (gid.x < xs.length && xs[gid.x] > 0.) {
    atomicAdd(hits[0], 1);
  }
}

// Workgroup memory alone does not need a GPU.
@compute([64])
export function ownSlot(@builtin("local_invocation_index") lane: u32) { //: tiers +webgpu +webgl2 +cpu
  tile[lane] = xs[lane];
  ys[lane] = tile[lane];
}

// A barrier does, and here a helper reaches it.
@compute([64])
export function rotate(@builtin("local_invocation_index") lane: u32) { //: tiers +webgpu +webgl2 -cpu
  stage(lane, xs[lane]);
  ys[lane] = tile[(lane + 1) % 64];
}

// So does a texture. The other entries of the file do not reach it, and keep the CPU.
@compute([64])
export function topRow(@builtin("global_invocation_id") gid: vec3u) { //: tiers +webgpu +webgl2 -cpu
  if (gid.x < ys.length) {
    ys[gid.x] = textureLoad(photo, vec2u(gid.x, 0), 0).r;
  }
}
