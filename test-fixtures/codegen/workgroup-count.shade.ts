"use typeshade";
// HLSL has no input for the number of workgroups, alone or in a struct.

class Place {
  @builtin("num_workgroups") grid: vec3u;
  @builtin("workgroup_id") cell: vec3u;
}

declare const out: storage<array<u32>, "read_write">;

function position(place: Place): u32 {
  return place.cell.y * place.grid.x + place.cell.x;
}

@compute([1])
export function inStruct(place: Place): void {
  out[position(place)] = place.grid.y;
}
//> inStruct out=[0, 0, 0, 0, 0, 0] @workgroups=[2, 3] => out=[3, 3, 3, 3, 3, 3]
