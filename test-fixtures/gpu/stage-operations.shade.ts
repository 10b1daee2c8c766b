"use typeshade";

declare const heights: texture_storage_2d<"r32float", "read_write">;
declare const counts: storage<array<u32>, "read_write">;

let total: workgroup<u32>;

function readTotal(): u32 {
  return total; //: error module-variable "`first`"
}

@fragment export function first(): u32 { return readTotal(); }
@fragment export function second(): u32 { return readTotal(); }
@fragment export function loads(): u32 { return workgroupUniformLoad(total); } //: error barrier-placement

@vertex export function measures(): vec4 { return vec4(f32(textureDimensions(heights).x)); } //: error stage-operation "`heights`"
@vertex export function writes(): vec4 { counts[0] = 1; return vec4(); } //: error stage-operation "`counts`"
@vertex export function votes(): vec4 { return vec4(subgroupAdd(1.)); } //: error stage-operation

// The stage is the one mistake, although the branch is not uniform either.
@compute
export function slopes(lane: builtin<"local_invocation_index">): void { //: error stage-operation "`dpdx`"
  if (lane > 0) counts[0] = u32(dpdx(f32(lane)));
}
