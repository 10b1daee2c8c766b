"use typeshade";

interface Marks {
  any: bool;
  lanes: vec3b;
  rows: array<bool, 2>;
  weight: f32;
}

// A buffer holds each `bool` as a word.
//> flipped marks={"any": true, "lanes": [true, false, true], "rows": [false, true], "weight": 2}
//|   => {"any": false, "lanes": [false, true, false], "rows": [true, false], "weight": 2}
export function flipped(marks: Marks): Marks {
  return { any: !marks.any, lanes: !marks.lanes, rows: [!marks.rows[0], !marks.rows[1]], weight: marks.weight };
}

declare const out: storage<array<u32>, "read_write">;
let flags: workgroup<array<bool, 4>>;

// So does workgroup memory.
//> mirror out=[0, 1, 1, 1, 0] => out=[1, 1, 1, 0, 1]
@compute([4])
export function mirror(@builtin("local_invocation_index") lane: u32) {
  flags[lane] = out[lane] > 0;
  const all = workgroupUniformLoad(flags);
  out[lane] = u32(all[3 - lane]);
  if (workgroupUniformLoad(flags[1]) && lane === 0) out[4] = 1;
}

//> picked at=2 => 6
export function picked(at: u32): u32 {
  let marks: array<bool, 4> = [false, true, false, false];
  marks[at] = true;
  marks[at + 1] = false;
  let bits: u32 = 0;
  for (let k: u32 = 0; k < 4; k++) bits |= u32(marks[(k + at - 2) % 4]) << k;
  return bits;
}
