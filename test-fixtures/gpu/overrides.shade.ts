"use typeshade";

// The host may replace each of these, so none may be folded to its default.
const SCALE: override<f32> = 1.;
const ROUNDS: override<u32> = 2;
const NEGATE: override<bool> = false;
declare const OFFSET: override<i32>;

declare const cells: storage<array<f32>, "read_write">;

@compute([4])
export function grow(@builtin("global_invocation_id") gid: vec3u): void {
  if (gid.x >= cells.length) {
    return;
  }
  let v = cells[gid.x];
  for (let r: u32 = 0; r < ROUNDS; r++) {
    v = v * SCALE + 1.;
  }
  if (NEGATE) {
    v = -v;
  }
  cells[gid.x] = v + f32(OFFSET);
}

//> grow cells=[8, -3, 0.5] @workgroups=[1] => cells=[10, -1, 2.5]
//> grow cells=[8, -3, 0.5] @workgroups=[1] @constants={"SCALE": 0.5, "ROUNDS": 3} => cells=[2.75, 1.375, 1.8125]
//> grow cells=[8, -3, 0.5] @workgroups=[1] @constants={"NEGATE": true, "OFFSET": -7} => cells=[-17, -6, -9.5]
//> grow cells=[8, -3, 0.5] @workgroups=[1] @constants={"ROUNDS": 0, "OFFSET": 4} => cells=[12, 1, 4.5]
