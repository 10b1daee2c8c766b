"use typeshade";

// One override sizes the workgroup and its scratch array.
const LANES: override<u32> = 8;

declare const readings: storage<array<i32>>;
declare const peaks: storage<array<i32>, "read_write">;

let scratch: workgroup<array<i32, LANES>>;

@compute([LANES])
export function blockPeak(
  @builtin("global_invocation_id") gid: vec3u,
  @builtin("local_invocation_index") lane: u32,
  @builtin("workgroup_id") block: vec3u,
): void {
  let v: i32 = -1000000;
  if (gid.x < readings.length) {
    v = readings[gid.x];
  }
  scratch[lane] = v;
  workgroupBarrier();
  for (let gap: u32 = LANES / 2; gap > 0; gap /= 2) {
    if (lane < gap) {
      scratch[lane] = max(scratch[lane], scratch[lane + gap]);
    }
    workgroupBarrier();
  }
  if (lane === 0) {
    peaks[block.x] = scratch[0];
  }
}

//> blockPeak
//|   readings=[-78, 28, -3, -46, -36, -28, -27, -41, -83, -72, -75, 4, -55, -29, 3, -21, -76, -75, -42, -90, -8]
//|   peaks=[0, 0, 0] @workgroups=[3] => peaks=[28, 4, -8]
//> blockPeak
//|   readings=[-78, 28, -3, -46, -36, -28, -27, -41, -83, -72, -75, 4, -55, -29, 3, -21, -76, -75, -42, -90, -8]
//|   peaks=[0, 0, 0, 0, 0, 0] @workgroups=[6] @constants={"LANES": 4} => peaks=[28, -27, 4, 3, -42, -8]
//> blockPeak
//|   readings=[-78, 28, -3, -46, -36, -28, -27, -41, -83, -72, -75, 4, -55, -29, 3, -21, -76, -75, -42, -90, -8]
//|   peaks=[0, 0] @workgroups=[2] @constants={"LANES": 16} => peaks=[28, -8]
