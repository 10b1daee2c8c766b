"use typeshade";

interface Varyings {
  clip: builtin<"position">;
  uv: vec2;
  shade: location<0, f32, { interpolate: "flat" }>;
  layer: u32;
}

@vertex
export function place(corner: vec2): Varyings {
  return { clip: vec4(corner, 0, 1), uv: corner, shade: 1, layer: 0 };
}

@fragment export function byName(layer: u32, uv: vec2): vec2 { return uv * f32(layer); }
@fragment export function byDefaults(@location(1) @interpolate("perspective", "center") uv: vec2): vec2 { return uv; }
@fragment export function renamed(@location(1) st: vec2): vec2 { return st; } //: error stage-link "named `uv`"
@fragment export function blended(@location(0) shade: f32): f32 { return shade; } //: error stage-link "flat, first"
@fragment export function unwritten(@location(7) fog: f32): f32 { return fog; } //: error stage-link "no vertex entry"
@fragment export function misspelled(layr: u32): u32 { return layr; } //: error stage-link "`layer`"
