"use typeshade";

export function addIndex(k: u32, out: array<u32>) {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = out[i] * k + i;
  }
}

export function gather(last: u32, from: array<u32>, out: array<u32>) {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = from[last - i];
  }
}

export function total(xs: array<f32>): f32 {
  let sum = 0.;
  for (const x of xs) {
    sum += x;
  }
  return sum;
}

export function remember(xs: array<u32>, seen: Set<u32>) {
  for (const x of xs) {
    seen.add(x);
  }
}

const LANES: override<u32> = 64;

declare const keys: storage<array<u32>>;
declare const bins: storage<array<atomic<u32>>, "read_write">;
declare const out: storage<array<u32>, "read_write">;

let tile: workgroup<array<u32, 64>>;

// Reverses each workgroup's keys, and the order of the workgroups, and counts the keys.
@compute([64])
export function reverseAndCount(
  @builtin("global_invocation_id") id: vec3u,
  @builtin("local_invocation_index") lane: u32,
  @builtin("workgroup_id") group: vec3u,
  @builtin("num_workgroups") groups: vec3u,
) {
  tile[lane] = keys[id.x];
  workgroupBarrier();
  out[(groups.x - 1 - group.x) * 64 + lane] = tile[63 - lane];
  atomicAdd(bins[keys[id.x] % bins.length], 1);
}

@compute([LANES])
export function mark(@builtin("global_invocation_id") id: vec3u) {
  out[id.x] = LANES;
}

declare const photo: texture_2d<f32>;

@compute([2, 2])
export function reds(@builtin("global_invocation_id") id: vec3u) {
  out[id.y * textureDimensions(photo).x + id.x] = u32(round(textureLoad(photo, id.xy, 0).r * 255.));
}
