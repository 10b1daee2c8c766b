"use typeshade";

import { ripple } from "wave-kit/ripple";
import { surf } from "wave-kit/surf"; //: error import
import { seed } from "wave-kit/internal/seed"; //: error import
import { version } from "wave-kit"; //: error import
import { grain } from "loose-files"; //: error import
import { grain as grainByPath } from "loose-files/index.shade.ts";
import { spark } from "never-installed-shade-kit"; //: error import

export function fine(x: f32): f32 {
  return ripple(x) + grainByPath(x);
}

export function quiet(x: f32): f32 {
  return surf(x) + seed(x) + version() + grain(x) + spark(x);
}
