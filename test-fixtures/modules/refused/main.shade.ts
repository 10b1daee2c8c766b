"use typeshade";

import { a } from "./absent.shade.ts"; //: error import "cannot find"
import { b } from "./late.ts"; //: error import "does not start with"
import { c } from "no-such-shader-package"; //: error import "node_modules"
export { d } from "#alias"; //: error import "package.json"

export function quiet(): f32 {
  return a() + b() + c;
}
