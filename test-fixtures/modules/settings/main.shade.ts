"use typeshade";

import { afterWritingAnother } from "./lib/point.shade.ts";

// The root's setting covers the whole program, so the write changes a copy.
export function seen(): f32 {
  return afterWritingAnother();
}
//> seen => 1
