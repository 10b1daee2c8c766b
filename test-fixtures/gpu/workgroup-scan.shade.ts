"use typeshade";

const BLOCK: u32 = 8;

declare const counts: storage<array<u32>, "read_write">;

let partial: workgroup<array<u32, 8>>;

function synchronise(): void {
  workgroupBarrier();
}

// An inclusive prefix sum inside each block. Running one invocation to its end, and then the next, gets it wrong.
@compute([BLOCK])
export function blockScan(
  @builtin("global_invocation_id") gid: vec3u,
  @builtin("local_invocation_id") lid: vec3u,
): void {
  const inside = gid.x < counts.length;
  if (inside) {
    partial[lid.x] = counts[gid.x];
  }
  synchronise();
  for (let gap: u32 = 1; gap < BLOCK; gap *= 2) {
    let left: u32 = 0;
    if (lid.x >= gap) {
      left = partial[lid.x - gap];
    }
    synchronise();
    partial[lid.x] += left;
    synchronise();
  }
  if (inside) {
    // The last lane holds the block's total. Lanes past the end added the zero that they started with.
    counts[gid.x] = partial[lid.x] * 1000 + partial[BLOCK - 1];
  }
}

//> blockScan counts=[30, 0, 2, 9, 13, 16, 30, 3, 6, 1, 21, 4, 23, 4, 19, 15, 1, 24, 28] @workgroups=[3]
//|   => counts=[30103, 30103, 32103, 41103, 54103, 70103, 100103, 103103, 6093, 7093, 28093, 32093, 55093, 59093,
//|   78093, 93093, 1053, 25053, 53053]
