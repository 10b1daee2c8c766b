"use typeshade";

declare const pairs: storage<array<vec2>>;
declare const sums: storage<array<vec2>, "read_write">;

// The rounded sum of two f32 values, and what the rounding lost.
// By algebra the loss is zero, and that is the answer of a GPU compiler that sees through the emulation.
@compute([4])
export function exactSums(@builtin("global_invocation_id") gid: vec3u): void {
  if (gid.x >= pairs.length) {
    return;
  }
  const exact = f64(pairs[gid.x].x) + f64(pairs[gid.x].y);
  const rounded = f32(exact);
  sums[gid.x] = vec2(rounded, f32(exact - rounded));
}

export function productLoss(a: f32, b: f32): f32 {
  const exact = f64(a) * f64(b);
  return f32(exact - f32(exact));
}

//> exactSums pairs=[[1, 3], [10000000000, 0.125], [16777216, 2.75], [9.5367431640625e-07, -4096], [-100000000, 3.5]]
//|   sums=[[9, 9], [9, 9], [9, 9], [9, 9], [9, 9]] @workgroups=[2]
//|   => sums=[[4, 0], [10000000000, 0.125], [16777218, 0.75], [-4096, 9.5367431640625e-07], [-100000000, 3.5]]
//> productLoss a=4097 b=4099 => -1
//> productLoss a=16777215 b=-12345677 => -4431539
