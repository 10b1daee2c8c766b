"use typeshade";

@fragment export function glslName(@builtin("frag_coord") p: vec4): vec4 { return vec4(1.); } //: error builtin-name

@fragment export function computeId(@builtin("workgroup_id") id: vec3u): vec4 { return vec4(1.); } //: error builtin-stage

@fragment export function readsDepth(@builtin("frag_depth") z: f32): vec4 { return vec4(1.); } //: error builtin-stage

@compute([1]) export function vertexId(index: builtin<"vertex_index">): void {} //: error builtin-stage

@compute([1]) export function signedId(@builtin("global_invocation_id") id: vec3i): void {} //: error type-mismatch

@compute([1]) export function userInput(@location(0) x: f32): void {} //: error compute-input

@fragment export function boolVarying(@location(0) lit: bool): vec4 { return vec4(1.); } //: error type-mismatch

@fragment export function oneSlot(@location(1) a: f32, @location(1) b: f32): vec4 { return vec4(a + b); } //: error stage-link

@fragment export function blendedId(@location(0) @interpolate("perspective") id: u32): vec4 { return vec4(1.); } //: error stage-link

// No vertex result has a field of this name to take a location from.
@fragment export function unlinked(haze: f32): vec4 { return vec4(1.); } //: error stage-link
