"use typeshade";

import * as paint from "./paint/index.shade.ts";

// What the root re-exports is callable as its own.
export { luma as brightness } from "./paint/index.shade.ts";

export function wash(c: vec3, amount: f32): vec3 {
  const coat: paint.Coat = { colour: paint.PAPER, cover: amount };
  return paint.over(coat, paint.negative(c));
}

//> wash c=[0.5, 0.25, 1] amount=0.25 => [0.625, 0.8125, 0.1875]
//> brightness c=[1, 0.5, 0.25] => 0.5625
