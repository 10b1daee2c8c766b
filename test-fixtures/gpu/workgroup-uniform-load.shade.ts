"use typeshade";

declare const turns: storage<array<u32>, "read_write">;
declare const rings: storage<array<i32>, "read_write">;

let turnCount: workgroup<u32>;
let ring: workgroup<array<i32, 4>>;

// Rotates each block of four left. Only a uniform load can bound a loop of barriers by shared memory.
@compute([4])
export function rotateBlocks(
  @builtin("global_invocation_id") gid: vec3u,
  @builtin("local_invocation_index") lane: u32,
  @builtin("workgroup_id") block: vec3u,
): void {
  if (lane === 3) {
    turnCount = turns[block.x];
  }
  ring[lane] = rings[gid.x];
  const rounds: u32 = workgroupUniformLoad(turnCount);
  for (let r: u32 = 0; r < rounds; r++) {
    const next = ring[(lane + 1) % 4];
    workgroupBarrier();
    ring[lane] = next;
    workgroupBarrier();
  }
  rings[gid.x] = ring[lane];
}

//> rotateBlocks turns=[1, 0, 6] rings=[-3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8] @workgroups=[3]
//|   => rings=[-2, -1, 0, -3, 1, 2, 3, 4, 7, 8, 5, 6]
