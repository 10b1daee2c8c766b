"use typeshade";

// Every field sits at an offset that a tightly packed layout would get wrong.
class Probe {
  gain: f32;
  origin: vec3;
  radius: f32;
  layers: u32;
  shift: vec2;
  basis: mat3;
  bias: i32;
}

declare const probe: uniform<Probe>;
declare const points: storage<array<vec3>>;
declare const moved: storage<array<vec4>, "read_write">;

@compute([4])
export function place(@builtin("global_invocation_id") gid: vec3u): void {
  if (gid.x >= points.length) {
    return;
  }
  const p = probe.basis * points[gid.x] * probe.gain + probe.origin;
  const w = probe.radius + f32(probe.layers) * 10. + f32(probe.bias) * 100.;
  moved[gid.x] = vec4(p.xy + probe.shift, p.z, w);
}

//> place probe={"gain": 0.5, "origin": [10, 20, 30], "radius": 1.25, "layers": 3, "shift": [0.125, -0.25], "basis": [1,
//|   2, 3, -4, 5, 6, 7, -8, 9], "bias": -2} points=[[1, 0, 0], [0, 1, 0], [0, 0, 1], [2, -3, 0.5], [-1.5, 4, 8]]
//|   moved=[[9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9]] @workgroups=[2]
//|   => moved=[[10.625, 20.75, 31.5, -168.75], [8.125, 22.25, 33, -168.75], [13.625, 15.75, 34.5, -168.75], [18.875,
//|   12.25, 26.25, -168.75], [29.375, -3.75, 75.75, -168.75], [9, 9, 9, 9]]
