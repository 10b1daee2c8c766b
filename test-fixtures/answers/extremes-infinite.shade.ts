"use typeshade";

// The result is an operand or the starting value, and never the largest finite number.
export function highest(xs: array<f32>, start: f32): f32 {
  let top = start;
  for (const x of xs) top = max(top, x);
  return top;
}

export function nearestHit(distances: array<f32>, start: f32): f32 {
  let nearest = start;
  for (const d of distances) {
    if (d > 0.) nearest = min(nearest, d);
  }
  return nearest;
}

export function lowest(xs: array<f32>, start: f32): f32 {
  return xs.reduce((least, x) => min(least, x), start);
}

//> highest xs=[-3, "-Infinity"] start="-Infinity" => -3
//> highest xs=[1, "Infinity"] start=0 => "Infinity"
//> highest xs=["-Infinity"] start="-Infinity" => "-Infinity"
//> nearestHit distances=[-1, 4, 2] start="Infinity" => 2
//> nearestHit distances=[-1, -2] start="Infinity" => "Infinity"
//> lowest xs=["Infinity", "Infinity", "Infinity"] start="Infinity" => "Infinity"
