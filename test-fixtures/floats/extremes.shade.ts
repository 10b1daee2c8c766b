"use typeshade";

// The result is an operand or the starting value. Beside a NaN, `min` and `max` give the other operand.

//> highest xs=["-Infinity"] start="-Infinity" => "-Infinity"
//> highest xs=[1, "Infinity"] start=0 => "Infinity"
//> highest xs=[1, "NaN", 7, "NaN", 2] start=0 => 7
//> highest xs=[1, 7] start="NaN" => 7
//> highest xs=["NaN"] start="NaN" => "NaN"
export function highest(xs: array<f32>, start: f32): f32 {
  return xs.reduce((top, x) => max(top, x), start);
}

//> nearestHit xs=[-1, -2] start="Infinity" => "Infinity"
//> nearestHit xs=[-1, -2] start="NaN" => "NaN"
//> nearestHit xs=[-1, 4, 2] start="Infinity" => 2
export function nearestHit(xs: array<f32>, start: f32): f32 {
  let nearest = start;
  for (const x of xs) {
    if (x > 0.) nearest = min(x, nearest);
  }
  return nearest;
}

//> corner points=[[1, "Infinity"], [-3, "NaN"]] => [-3, "Infinity", 2]
export function corner(points: array<vec2>): vec3 {
  let low = vec2(Infinity);
  let count = 0.;
  for (const point of points) {
    low = min(low, point);
    count += 1.;
  }
  return vec3(low, count);
}

//> stored xs=[-1, -2] out=[0] => out=[5]
//> stored xs=[-1, 2] out=[0] => out=[2]
export function stored(xs: array<f32>, out: array<f32>) {
  let least = 5.;
  for (const x of xs) {
    if (x > 0.) least = min(least, x);
  }
  out[0] = least;
}

//> smallest xs=["Infinity", "NaN"] => "Infinity"
//> smallest xs=[16777219, "NaN", 16777217] => 16777217 @tolerance=0
//> smallest xs=[1e100, 3e200] => 1e100 @tolerance=0 @tier="cpu"
export function smallest(xs: array<f64>): f64 {
  let least: f64 = Infinity;
  for (const x of xs) least = min(least, x);
  return least;
}
