"use typeshade";

// A top-level let belongs to one invocation, and starts afresh in each.
let state: u32 = 12345;
let draws: u32;

declare const rolls: storage<array<vec2u>, "read_write">;

function roll(): u32 {
  state = state * 1103515245 + 12345;
  draws += 1;
  return (state >> 16) % 6 + 1;
}

@compute([2])
export function throwDice(@builtin("global_invocation_id") gid: vec3u): void {
  if (gid.x >= rolls.length) {
    return;
  }
  state += gid.x;
  let total: u32 = 0;
  for (let k: u32 = 0; k <= gid.x; k++) {
    total += roll();
  }
  roll();
  rolls[gid.x] = vec2u(total, draws);
}

//> throwDice rolls=[[0, 0], [0, 0], [0, 0], [0, 0], [0, 0]] @workgroups=[3]
//|   => rolls=[[3, 2], [6, 3], [10, 4], [14, 5], [12, 6]]
