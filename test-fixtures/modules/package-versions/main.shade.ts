"use typeshade";

import { nextSerial } from "serials/counter.shade.js";
import { stampSame } from "same-user/stamp.shade";
import { stampOld } from "old-user/stamp.shade.ts";

// same-user has its own copy of serials 2.0.0, which is the same module as ours: one counter.
// old-user has serials 1.4.0, which is another module with another counter.
export function stamps(): vec4u {
  const a = nextSerial();
  const b = stampSame();
  const c = stampOld();
  const d = nextSerial();
  return vec4u(a, b, c, d);
}

//> stamps => [1, 2, 110, 3]
