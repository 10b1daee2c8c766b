"use typeshade";

declare const results: storage<array<f32>, "read_write">;

function firstSeed(): u32 {
  return 17;
}

let untyped; //: error module-variable
let seeded: u32 = firstSeed(); //: error module-variable
let counter: atomic<u32>; //: error module-variable
let primed: workgroup<f32> = 1.; //: error module-variable
let endless: workgroup<array<f32>>; //: error module-variable

const TINT: override<vec3> = vec3(1.); //: error unknown-type
const FAST: override<bool> = 1; //: error type-mismatch

let tile: workgroup<array<f32, 4>>;

@fragment export function peek(): vec4 { return vec4(tile[0]); } //: error module-variable

@compute([4])
export function allowed(@builtin("local_invocation_index") lane: u32): void {
  tile[lane] = 1.;
  results[lane] = tile[lane];
}
