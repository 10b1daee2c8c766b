"use typeshade";

interface Point {
  x: f32;
}

export function afterWritingAnother(): f32 {
  const first: Point = { x: 1. };
  let second = first;
  second.x = 2.;
  return first.x;
}
