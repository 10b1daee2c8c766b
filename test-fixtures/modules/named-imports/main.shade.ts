"use typeshade";

import { Spring, STIFFNESS as K, Damping } from "./physics/spring.shade.ts";
import type { Load } from "./physics/units.shade.js";
import { choose, type Newtons, Convert, twice } from "./physics/units.shade";

export function settle(load: Load, mode: Damping): vec2 {
  const s = new Spring(K, mode);
  const pull: Newtons = Convert.weight(load.kg);
  s.push(pull);
  s.push(pull);
  return vec2(s.stretch, choose(load.hanging > 0, pull, 0.));
}

export function importedHelpers(x: f32): vec3 {
  const v = choose(x > 0., vec2(1., 2.), vec2(3., 4.));
  return vec3(v, twice((t) => t * x + K, 1.));
}

export function heavyMode(): Damping {
  return Damping.Heavy;
}

//> settle load={"kg": 2, "hanging": 1} mode=1 => [3.75, 20]
//> settle load={"kg": 2, "hanging": 0} mode=2 => [2.1875, 0]
//> importedHelpers x=2 => [1, 2, 16]
//> importedHelpers x=-1 => [3, 4, 1]
//> heavyMode => 2
