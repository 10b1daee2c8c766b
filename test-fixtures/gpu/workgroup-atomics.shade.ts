"use typeshade";

declare const greys: storage<array<u32>>;
declare const bins: storage<array<atomic<u32>>, "read_write">;

// Zero at the start of every workgroup; nothing here clears it.
let localBins: workgroup<array<atomic<u32>, 4>>;

@compute([8])
export function tally(
  @builtin("global_invocation_id") gid: vec3u,
  @builtin("local_invocation_index") lane: u32,
): void {
  if (gid.x < greys.length) {
    atomicAdd(localBins[greys[gid.x] >> 6], 1);
  }
  workgroupBarrier();
  if (lane < 4) {
    atomicAdd(bins[lane], atomicLoad(localBins[lane]));
  }
}

//> tally greys=[178, 147, 129, 112, 183, 203, 124, 70, 243, 248, 196, 10, 234, 94, 82, 204, 213, 103, 241, 93, 226,
//|   221, 127, 148, 113, 50, 49, 139, 89] bins=[100, 0, 0, 4294967295] @workgroups=[4] => bins=[103, 10, 6, 9]
