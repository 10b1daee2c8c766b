"use typeshade";

// Built-in values as types. One may also arrive in a struct.
interface Place {
  block: builtin<"workgroup_id">;
  lid: builtin<"local_invocation_id">;
}

declare const width: uniform<u32>;
declare const grid: storage<array<u32>, "read_write">;

function label(p: Place): u32 {
  return (p.block.y * 2 + p.block.x) * 100 + p.lid.y * 10 + p.lid.x;
}

@compute([2, 2])
export function stamp(gid: builtin<"global_invocation_id">, place: Place) {
  if (gid.x >= width) {
    return;
  }
  grid[gid.y * width + gid.x] = label(place);
}

//> stamp width=3 grid=[999, 999, 999, 999, 999, 999, 999, 999, 999, 999, 999, 999] @workgroups=[2, 2]
//|   => grid=[0, 1, 100, 10, 11, 110, 200, 201, 300, 210, 211, 310]
