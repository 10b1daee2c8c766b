"use typeshade";

const RADIUS: override<f32> = 2.;

declare const out: storage<array<f32>, "read_write">;

// The product overflows as it would at run time, and the pipeline is still made.
@compute([1])
export function cappedArea() {
  out[0] = min(RADIUS * RADIUS, 100.);
}

//> cappedArea out=[0] @workgroups=[1] => out=[4]
//> cappedArea out=[0] @workgroups=[1] @constants={"RADIUS": 1e+30} => out=[100]
