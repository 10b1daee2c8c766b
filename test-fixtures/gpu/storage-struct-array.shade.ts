"use typeshade";

// Storage keeps natural strides: `charge` shares 16 bytes with `pos`, and `trail` is not padded.
class Ion {
  pos: vec3;
  charge: f32;
  id: u32;
  spin: mat2;
  trail: array<f32, 3>;
  heading: vec2;
}

declare const dt: uniform<f32>;
declare const pushes: storage<array<vec3>, "read">;
declare const ions: storage<array<Ion>, "read_write">;

@compute([2])
export function advance(@builtin("global_invocation_id") gid: vec3u): void {
  const i = gid.x;
  if (i >= ions.length) {
    return;
  }
  ions[i].trail[2] = ions[i].trail[1];
  ions[i].trail[1] = ions[i].trail[0];
  ions[i].trail[0] = ions[i].pos.z;
  ions[i].pos = ions[i].pos + pushes[i] * (ions[i].charge * dt);
  ions[i].heading = ions[i].spin * ions[i].heading;
  ions[i].id += 1;
}

//> advance dt=0.25 pushes=[[1, 2, 4], [-8, 0, 2], [16, -4, 1]] ions=[{"pos": [1, 2, 3], "charge": 2, "id": 7,
//|   "spin": [0, 1, -1, 0.5], "trail": [10, 20, 30], "heading": [2, 4]}, {"pos": [2, 2, 2], "charge": -1,
//|   "id": 4294967295, "spin": [0, 2, -1, 0.5], "trail": [11, 21, 31], "heading": [2, 5]}, {"pos": [3, 2, 1],
//|   "charge": 0.5, "id": 0, "spin": [0, 3, -1, 0.5], "trail": [12, 22, 32], "heading": [2, 6]}] @workgroups=[2]
//|   => ions=[{"pos": [1.5, 3, 5], "charge": 2, "id": 8, "spin": [0, 1, -1, 0.5], "trail": [3, 10, 20], "heading": [-4,
//|   4]}, {"pos": [4, 2, 1.5], "charge": -1, "id": 0, "spin": [0, 2, -1, 0.5], "trail": [2, 11, 21], "heading": [-5,
//|   6.5]}, {"pos": [5, 1.5, 1.125], "charge": 0.5, "id": 1, "spin": [0, 3, -1, 0.5], "trail": [1, 12, 22],
//|   "heading": [-6, 9]}]
