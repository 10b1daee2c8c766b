"use typeshade";

declare const out: storage<array<f32>, "read_write">;

let fits: workgroup<array<f32, 4096>>;
let spills: workgroup<array<f32, 4160>>;

// By default a workgroup has 16,384 bytes and 256 invocations.
@compute([256])
export function atTheLimits(@builtin("local_invocation_index") lane: u32) { //: tiers +webgpu
  fits[lane * 16 + 15] = f32(lane);
  workgroupBarrier();
  out[lane] = fits[u32(out[lane])];
}

@compute([64])
export function tooMuchMemory(@builtin("local_invocation_index") lane: u32) { //: tiers -webgpu
  spills[lane * 65 + 64] = f32(lane);
  workgroupBarrier();
  out[lane] = spills[u32(out[lane])];
}

@compute([1024]) export function tooManyLanes(@builtin("local_invocation_index") lane: u32) { //: warning workgroup-shape //: tiers -webgpu
  out[lane] = 1.;
}
