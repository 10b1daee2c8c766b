"use typeshade";

type Depth = builtin<"frag_dept">; //: error builtin-name "frag_depth"

class Base {
  @location(0) tint: vec4;
}

class Clashing extends Base {
  clip: builtin<"position">;
  uv: location<0, vec2>; //: error stage-link "location 0"
}

interface Nested {
  clip: builtin<"position">;
  turn: mat2; //: error type-mismatch
  far: f64; //: error f64-entry-io
}

interface HalfPair {
  colour: location<0, vec4, { blend_src: 0 }>; //: error stage-link "pair"
}

interface Sizes {
  width: u32;
  height: u32;
}

interface Planes {
  clip: builtin<"position">;
  distances: builtin<"clip_distances", array<f32, 9>>; //: error type-mismatch "1 to 8"
}

@vertex export function clashing(): Clashing { return { tint: vec4(), clip: vec4(), uv: vec2() }; }
@vertex export function nested(): Nested { return { clip: vec4(), turn: mat2(), far: 0 }; }
@vertex export function nestedAgain(): Nested { return { clip: vec4(), turn: mat2(), far: 0 }; }
@vertex export function planes(): Planes { return { clip: vec4(), distances: array<f32, 9>() }; }
@vertex export function nothing() {} //: error function-shape
@vertex export function wide(at: vec2f64): vec4 { return vec4(); } //: error f64-entry-io
@vertex export function readsPosition(at: builtin<"position">): vec4 { return at; } //: error builtin-stage
@fragment export function halfPair(): HalfPair { return { colour: vec4() }; }
@fragment export function depth(): Depth { return 0; }
@fragment export function twice(a: builtin<"position">, b: builtin<"position">): void {} //: error stage-link
@fragment export function steady(@invariant @builtin("front_facing") front: bool): void {} //: error decorator
@compute export function plainStruct(sizes: Sizes): void {} //: error compute-input
@compute export function returning() { return 1; } //: error function-shape
