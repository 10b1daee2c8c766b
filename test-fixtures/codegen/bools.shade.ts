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
