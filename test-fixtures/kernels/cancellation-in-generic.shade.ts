"use typeshade";

function lost<T>(a: T, b: T): T {
  const sum = a + b;
  return b - (sum - a); //: info float-cancellation
}

export function both(x: f32, v: vec2): f32 {
  return lost(x, x * x) + lost(v, v * v).x;
}
