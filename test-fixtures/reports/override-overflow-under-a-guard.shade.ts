"use typeshade";
// Float arithmetic on an override that never runs must not keep the pipeline from being made.

const REACH: override<f32> = 1.;
declare const limit: storage<array<f32>, "read_write">;
@compute([1])
export function square() {
  if (REACH < 1e10) limit[0] = REACH * REACH;
}

//> square limit=[5] @workgroups=[1] @constants={"REACH": 3} => limit=[9]
//> square limit=[5] @workgroups=[1] @constants={"REACH": 1e+30} => limit=[5]
