"use typeshade";

import { draw } from "@acme/ticket";
import { sell } from "booth/sell.shade.js";

// `booth` has its own copy of the same version of `@acme/ticket`, so both draw from one roll.
export function tickets(): vec3u {
  return vec3u(draw(), sell(), draw());
}
//> tickets => [1, 2, 3]
