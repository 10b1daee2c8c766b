"use typeshade";

declare const xs: storage<array<f32>>;
declare const spare: storage<array<f32>, "read_write">;
declare const out: storage<array<f32>, "read_write">;

// An entry is dispatched as given. Its idle lanes may leave `xs` and `spare`, and the call is not refused.
@compute([8])
export function double(@builtin("global_invocation_id") id: vec3u) {
  spare[id.x] = xs[id.x];
  if (id.x < xs.length) out[id.x] = xs[id.x] * 2.;
}

//> double xs=[1, 2, 3] spare=[0, 0, 0] out=[0, 0, 0] @workgroups=[1] => out=[2, 4, 6]
