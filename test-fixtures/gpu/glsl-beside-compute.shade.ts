"use typeshade";

declare const levels: storage<array<f32>, "read_write">;
declare const half: uniform<f32>; //: warning reserved-name "GLSL"

let scratch: workgroup<f32>;

@compute([1])
export function update(): void {
  scratch = levels[0];
  levels[1] = scratch;
}

@fragment
export function paint(): vec4 {
  return vec4(half);
}
