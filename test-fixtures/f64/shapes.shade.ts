"use typeshade";

interface Orbit {
  mass: f32;
  epoch: f64;
  place: vec3f64;
  history: array<f64, 2>;
}

//> advance orbit={"mass": 2, "epoch": 10000000001, "place": [1000000001, 2, 3], "history": [0, 5000000001]} @tolerance=0
//|   => {"mass": 2, "epoch": 10000000003, "place": [2000000003, 5, 7], "history": [3, 5000000002]}
//> advance orbit={"mass": 2, "epoch": 10000000001, "place": [1000000001, 2, 3], "history": [0, 5000000001]} @tolerance=0 @fp64="integer"
//|   => {"mass": 2, "epoch": 10000000003, "place": [2000000003, 5, 7], "history": [3, 5000000002]}
export function advance(orbit: Orbit): Orbit {
  orbit.epoch += orbit.mass;
  orbit.history[0] = orbit.place[2];
  orbit.history[1]++;
  orbit.place = orbit.place * orbit.mass + 1;
  return orbit;
}

//> transformed m=[1000000001, 2, 3, 4] v=[5, 6] @tolerance=0 => [5000000023, 34, 5000000017, 39]
//> transformed m=[1000000001, 2, 3, 4] v=[5, 6] @tolerance=0 @fp64="integer" => [5000000023, 34, 5000000017, 39]
export function transformed(m: mat2<f64>, v: vec2f64): vec4f64 {
  return vec4f64(m * v, transpose(m) * v);
}

//> squared m=[100001, 2, 3, 4] @tolerance=0 => [10000200007, 200010, 300015, 22]
//> squared m=[100001, 2, 3, 4] @tolerance=0 @fp64="integer" => [10000200007, 200010, 300015, 22]
export function squared(m: mat2<f64>): mat2<f64> {
  return m * m;
}

//> measures a=[300000003, 400000004] b=[300000000, 400000000] @tolerance=1e-13 => [500000005, 5, 0.6, 0.8]
//> measures a=[300000003, 400000004] b=[300000000, 400000000] @tolerance=1e-13 @fp64="integer"
//|   => [500000005, 5, 0.6, 0.8]
export function measures(a: vec2f64, b: vec2f64): vec4f64 {
  return vec4f64(length(a), distance(a, b), normalize(a.yx).yx);
}
