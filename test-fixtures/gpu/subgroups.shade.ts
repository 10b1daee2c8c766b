"use typeshade";
"enable subgroups";

declare const loads: storage<array<u32>>;
declare const totals: storage<array<atomic<u32>>, "read_write">;
declare const lanes: storage<array<vec4u>, "read_write">;

// The same on a subgroup of any size.
@compute([8])
export function gatherLoad(@builtin("global_invocation_id") gid: vec3u): void {
  let load: u32 = 0;
  if (gid.x < loads.length) {
    load = loads[gid.x];
  }
  const together = subgroupAdd(load);
  const heaviest = subgroupMax(load);
  if (subgroupElect()) {
    atomicAdd(totals[0], together);
    atomicMax(totals[1], heaviest);
  }
}

// On the CPU a subgroup is one invocation.
@compute([2])
export function describeLanes(
  @builtin("local_invocation_index") lane: u32,
  @builtin("subgroup_size") size: u32,
  @builtin("subgroup_invocation_id") member: u32,
): void {
  const votes = subgroupBallot(lane === 1);
  lanes[lane] = vec4u(size * 10 + member, subgroupExclusiveAdd(lane + 5), subgroupExclusiveMul(lane + 5), votes.x);
}

//> gatherLoad loads=[51, 57, 12, 87, 24, 20, 70, 84, 77, 77, 15, 5, 62] totals=[1, 0] @workgroups=[2] @tier="cpu"
//|   => totals=[642, 87]
//> describeLanes lanes=[[9, 9, 9, 9], [9, 9, 9, 9]] @workgroups=[1] @tier="cpu" => lanes=[[10, 0, 1, 0], [10, 0, 1, 1]]
