"use typeshade";
"enable subgroup"; //: error enable-name

declare const marks: storage<array<u32>, "read_write">;

class NoPosition {
  @location(0) colour: vec4;
}

@compute(64) export function bareNumber(): void { marks[0] = 1; } //: error workgroup-argument

@compute([2, 2, 2, 2]) export function fourAxes(): void { marks[0] = 1; } //: error workgroup-argument

@compute({ x: 8 }) export function asObject(): void { marks[0] = 1; } //: error workgroup-argument

@fragmnt export function misspelled(): vec4 { return vec4(1.); } //: error decorator

@vertex export function returnsVec3(): vec3 { return vec3(0.); } //: error function-shape

@vertex export function returnsColour(): NoPosition { return { colour: vec4(1.) }; } //: error function-shape

export function notAnEntry(@location(0) uv: vec2): f32 { return uv.x; } //: error decorator

export const wrapped = compute([8], 64); //: error decorator

@compute([1])
export function reset(): void {
  marks[0] = 0;
}

@compute([1])
export function callsAnEntry(): void {
  reset(); //: error unsupported
}
