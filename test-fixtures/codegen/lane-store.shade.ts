"use typeshade";

// With a store to one lane, NVIDIA's driver gives the 22 that is written after the 12 was read.

interface Holder {
  pairs: array<vec2, 3>;
  lanes: vec4i;
}

declare const which: uniform<u32>;
declare const outcome: storage<vec4i, "read_write">;

function swap(rows: array<vec4i, 2>, holder: Holder): i32 {
  const seen = outcome.w;
  const first = rows[1].y;
  const second = holder.lanes.y;
  holder.lanes.y = first;
  rows[1].y = second;
  return rows[which % 2].y + seen;
}

@compute([1])
export function main() {
  const rows = array<vec4i, 2>(vec4i(), vec4i(11, 12, 13, 14));
  const holder: Holder = { pairs: array<vec2, 3>(), lanes: vec4i(21, 22, 23, 24) };
  const sum = swap(rows, holder);
  outcome = vec4i(holder.lanes.xyz, sum);
}
//> main which=1 outcome=[0, 0, 0, 1] => outcome=[21, 12, 23, 23]

function spoil(rows: array<vec2, 2>): f32 {
  rows[1].x = 5.;
  return 7.;
}

export function keepsOtherLanes(at: u32): vec2 {
  const rows = array<vec2, 2>();
  rows[at].y = spoil(rows);
  rows[at].yx += vec2(1., 2.);
  return rows[at];
}
//> keepsOtherLanes at=1 => [7, 8]
