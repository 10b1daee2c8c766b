"use typeshade";

export function expected(xs: array<f32>, j: u32, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    out[i] = xs[Math.max(i - 1, 0)]; //: error unsigned-wrap "`i - 1`"
    out[i] = i - 1 >= 0 ? 1. : 0.; //: error unsigned-wrap
    out[i] = 0 > i - 1 ? 1. : 0.; //: error unsigned-wrap
    out[i] = xs[clamp(i - 1, 0, xs.length)]; //: error unsigned-wrap
    out[i] = xs[max(0, min(i - 1, xs.length - 1))]; //: error unsigned-wrap
    out[i] = f32(abs(i - j)); //: error unsigned-wrap
    out[i] = abs(f32(i - j)); //: error unsigned-wrap
    const left = i - 1;
    if (left < 0) continue; //: error unsigned-wrap "`left`"
    for (let k = i - 1; k <= i + 1; k++) {
      if (k >= 0) out[i] += 1.; //: error unsigned-wrap "`k`"
    }
    for (let k = xs.length - 1; k >= 0; k--) out[i] += xs[k]; //: error unsigned-wrap
  }
}

export function countDown(n: u32): u32 {
  let k = n;
  while (k >= 0) k -= 1; //: error unsigned-wrap
  return k;
}

export function guarded(xs: array<f32>, at: vec2u, out: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    if (i > 0) out[i] = xs[max(i - 1, 0)];
    if (at.x !== 0 && at.x - 1 >= 0) out[i] = 1.;
    out[i] += f32(i >= at.y ? abs(i - at.y) : abs(at.y - i));
    out[i] += xs[max(xs.length - 1 - i, 0)] + xs[max(0, min(i, at.x - 1))];
    for (let k = i; k > 0; k--) out[i] += xs[max(k - 1, 0)];
    if (i === 0 || i < 0) continue;
    out[i] += xs[clamp(i - 1, 0, at.x - 1)];
  }
}

export function onPurpose(i: u32, n: u32, k: i32): u32 {
  const wraps = ((i - 1) & 7) + ((i + n - 1) % n) + max(i - n, 1);
  return u32(-1 * k) < n && i32(i - 1) >= 0 ? wraps : i - n;
}
