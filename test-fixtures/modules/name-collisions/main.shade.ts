"use typeshade";

import { fare as busFare } from "./bus.shade.ts";
import { fare as taxiFare } from "./taxi.shade.ts";

// All three files declare BASE, Ride and rounded. Each keeps its own.
const BASE: f32 = 1000.;

interface Ride {
  stops: u32;
}

function rounded(x: f32): f32 {
  return x + 0.5;
}

// Already holds the name that the bus file's `rounded` would be given.
function bus_rounded(x: f32): f32 {
  return -x;
}

export function fares(km: f32): vec4 {
  const r: Ride = { stops: 3 };
  return vec4(busFare(km), taxiFare(km), rounded(BASE) + f32(r.stops), bus_rounded(km));
}

// The taxi file declares its own `floor`. Here it is still the builtin.
export function builtinSurvives(km: f32): vec2 {
  return vec2(floor(km), taxiFare(km));
}

//> fares km=9.5 => [6, 19, 1003.5, -9.5]
//> builtinSurvives km=1.5 => [1, 8]
