"use typeshade";

import { density } from "fog-kit";
import { falloff } from "fog-kit/height";
import { falloff as fastFalloff } from "fog-kit/fast/height";
import { warmth } from "@studio/grade";

export function resolved(x: f32): vec4 {
  return vec4(density(x), falloff(x), fastFalloff(x), warmth(x));
}

//> resolved x=0.5 => [2.5, 0.625, 0.5, 10.625]
