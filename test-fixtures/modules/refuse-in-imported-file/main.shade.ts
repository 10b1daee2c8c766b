"use typeshade";

import { average, spread } from "./stats.shade.ts";

const LIMIT: f32 = 10.;

export function summary(total: f32, count: u32): vec2 {
  return vec2(average(total, count), min(spread(total), LIMIT));
}

export function wrongArgument(total: f32): f32 {
  return spread(vec2(total)); //: error type-mismatch
}
