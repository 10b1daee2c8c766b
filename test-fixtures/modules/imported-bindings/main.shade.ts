"use typeshade";

import { calibrated, sensor, OFFSET } from "./sensor.shade.ts";

declare const raw: storage<array<f32>>;
declare const cooked: storage<array<f32>, "read_write">;

@compute([4])
export function run(@builtin("global_invocation_id") gid: vec3u) {
  if (gid.x >= raw.length) {
    return;
  }
  cooked[gid.x] = min(calibrated(raw[gid.x]), sensor.ceiling + OFFSET);
}

//> run raw=[0, 1, 2.5, 40, -1] cooked=[0, 0, 0, 0, 0] sensor={"gain": 2, "ceiling": 10} @workgroups=[2]
//|   => cooked=[1, 3, 6, 11, -1]
//> run raw=[0, 1, 2.5, 40, -1] cooked=[0, 0, 0, 0, 0] sensor={"gain": 2, "ceiling": 10} @workgroups=[2]
//|   @constants={"OFFSET": -2} => cooked=[-2, 0, 3, 8, -4]
