"use typeshade";

const SPLITTER = 4097;

export function sumAndError(p: f32, q: f32): vec2 {
  const total = p + q;
  const ofQ = total - p;
  const ofP = total - ofQ;
  const lostQ = q - ofQ; //: info float-cancellation "`f64`"
  return vec2(total, p - ofP + lostQ);
}

export function inOneLine(p: vec3, q: vec3): vec3 {
  return q - (p + q - p); //: info float-cancellation
}

export function throughFields(p: f32, q: f32): vec2 {
  let pair = vec2(0);
  pair.x = p + q;
  pair.y = p - pair.x + q; //: info float-cancellation
  return pair;
}

export function compensated(xs: array<f32, 8>): f32 {
  let total = 0.;
  let debt = 0.;
  for (const x of xs) {
    const next = x - debt;
    const before = total;
    total += next;
    debt = total - before - next; //: info float-cancellation
  }
  return total;
}

export function highHalf(x: f32): f32 {
  const big = x * SPLITTER;
  return big - (big - x); //: info float-cancellation
}

export function productError(p: f32, q: f32): f32 {
  const product = p * q;
  return fma(q, p, -product); //: info float-cancellation
}

// Ordinary subtraction stays quiet.
export function ordinary(p: f32, q: f32, t: f32): f32 {
  const gap = q - p;
  const middle = p + gap * t;
  const sum = p + q;
  let moved = sum;
  if (t > 0) moved += t;
  let start = 0.;
  start += p;
  return (middle - p) * (sum - p) * (sum - sum) * (moved - p - q) * (start - p) * (1 - (1 - t)) * fma(p, q, -t);
}

export function exact(p: f64, q: f64, m: i32, n: i32): f64 {
  return q - (p + q - p) + f64(f32(n - (m + n - m)));
}
