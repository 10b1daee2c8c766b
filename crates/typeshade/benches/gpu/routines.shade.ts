"use typeshade";

export function update(k: f32, ys: array<f32>) {
  for (let i: u32 = 0; i < ys.length; i++) {
    ys[i] = ys[i] * k;
  }
}

export function sum(xs: array<f32>): f32 {
  let total = 0.;
  for (const x of xs) {
    total += x;
  }
  return total;
}

export function histogram(xs: array<f32>, bins: array<u32>) {
  for (const x of xs) {
    bins[u32(x * 256.)] += 1;
  }
}

export function filter(xs: array<f32>, kept: array<f32>): u32 {
  for (const x of xs) {
    if (x < 0.5) {
      kept.push(x);
    }
  }
  return kept.length;
}

export function prefixSum(xs: array<u32>, out: array<u32>) {
  let total: u32 = 0;
  for (let i = 0; i < xs.length; i++) {
    total += xs[i];
    out[i] = total;
  }
}

export function argmax(xs: array<f32>): u32 {
  let best = xs[0];
  let at: u32 = 0;
  for (let i: u32 = 1; i < xs.length; i++) {
    if (xs[i] > best) {
      best = xs[i];
      at = i;
    }
  }
  return at;
}

export function product(a: array<f32>, b: array<f32>, c: array<f32>, n: u32) {
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      let s = 0.;
      for (let k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
      c[i * n + j] = s;
    }
  }
}

export function productByCell(a: array<f32>, b: array<f32>, c: array<f32>, n: u32) {
  for (let cell = 0; cell < n * n; cell++) {
    const i = cell / n;
    const j = cell % n;
    let s = 0.;
    for (let k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j];
    c[cell] = s;
  }
}

export function productInPlace(a: array<f32>, b: array<f32>, c: array<f32>, n: u32) {
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) c[i * n + j] = 0;
    for (let k = 0; k < n; k++) {
      for (let j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
  }
}

export function productTransposed(a: array<f32>, b: array<f32>, c: array<f32>, n: u32) {
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      let s = 0.;
      for (let k = 0; k < n; k++) s += a[i * n + k] * b[j * n + k];
      c[i * n + j] = s;
    }
  }
}

export function blur(a: array<f32>, c: array<f32>, n: u32) {
  for (let y = 0; y < n; y++) {
    for (let x = 0; x < n; x++) {
      let s = 0.;
      for (let dy: i32 = -1; dy <= 1; dy++) {
        for (let dx: i32 = -1; dx <= 1; dx++) {
          s += a[clamp(i32(y) + dy, 0, i32(n) - 1) * i32(n) + clamp(i32(x) + dx, 0, i32(n) - 1)];
        }
      }
      c[y * n + x] = s / 9.;
    }
  }
}

export function stencilByColumns(a: array<f32>, c: array<f32>, n: u32) {
  for (let x = 1; x < n - 1; x++) {
    for (let y = 1; y < n - 1; y++) {
      const at = y * n + x;
      c[at] = a[at - 1] + a[at + 1] + a[at - n] + a[at + n] - 4 * a[at];
    }
  }
}

export function transpose(a: array<f32>, c: array<f32>, n: u32) {
  for (let y = 0; y < n; y++) {
    for (let x = 0; x < n; x++) c[y * n + x] = a[x * n + y];
  }
}

export function timesVector(a: array<f32>, b: array<f32>, c: array<f32>, n: u32) {
  for (let y = 0; y < n; y++) {
    let s = 0.;
    for (let x = 0; x < n; x++) s += a[y * n + x] * b[x];
    c[y] = s;
  }
}

export function columnSums(a: array<f32>, c: array<f32>, n: u32) {
  for (let x = 0; x < n; x++) c[x] = 0;
  for (let y = 0; y < n; y++) {
    for (let x = 0; x < n; x++) c[x] += a[y * n + x];
  }
}

export function rowArgmax(a: array<f32>, c: array<f32>, n: u32) {
  for (let y = 0; y < n; y++) {
    let at: u32 = 0;
    for (let x = 1; x < n; x++) if (a[y * n + x] > a[y * n + at]) at = x;
    c[y] = f32(at);
  }
}

export function softmax(a: array<f32>, c: array<f32>, n: u32) {
  for (let y = 0; y < n; y++) {
    let top = a[y * n];
    for (let x = 0; x < n; x++) top = max(top, a[y * n + x]);
    let total = 0.;
    for (let x = 0; x < n; x++) total += exp(a[y * n + x] - top);
    for (let x = 0; x < n; x++) c[y * n + x] = exp(a[y * n + x] - top) / total;
  }
}

export function timeLoop(us: array<u32>, next: array<u32>, steps: u32) {
  const n = us.length;
  for (let t: u32 = 0; t < steps / 2; t++) {
    for (let i = 0; i < n; i++) next[i] = us[(i + 1) % n] + t;
    for (let i = 0; i < n; i++) us[i] = next[(i + 1) % n] ^ t;
  }
}
