"use typeshade";

import { area } from "./shapes.shade.ts";
import { Wind, gust } from "./wether.shade.ts"; //: error import
import { clampAll } from "./host-util.ts"; //: error import
import { halfOf } from "./shapes.shade.ts"; //: error import
import { perimeter } from "./shapes.shade.ts"; //: error import
import everything from "./shapes.shade.ts"; //: error import
import "./shapes.shade.ts"; //: error import
import { tone } from "#tone"; //: error import
import * as shapes from "./shapes.shade.ts";

// On one line, because the error may stand on the import or on the use.
import * as whole from "./shapes.shade.ts"; export function asValue(): void { const s = whole; } //: error import

// Names from a refused import add nothing where they are used.
export function quiet(x: f32): f32 {
  const w = new Wind(x);
  return gust(w) + clampAll(x) + halfOf(x) + perimeter(x) + tone(x);
}

export function fine(x: f32): f32 {
  return area(x, x) + shapes.area(x, 2.);
}

export function exportedButNotImported(x: f32): f32 {
  return diagonal(x, x); //: error unknown-function
}
