"use typeshade";

function extent(xs: array<f32, 4>): [lo: f32, hi: f32] {
  let lo = xs[0];
  let hi = xs[0];
  for (let i = 1; i < xs.length; i++) {
    lo = min(lo, xs[i]);
    hi = max(hi, xs[i]);
  }
  return [lo, hi];
}

function width(span: array<f32, 2>): f32 {
  return span[1] - span[0];
}

export function spans(xs: array<f32, 4>): vec2 {
  return vec2(width(extent(xs)), width([1., 1.5]));
}

// The length of a sized array is an i32.
export function fromEnd(xs: array<u32, 3>, back: i32): u32 {
  return xs[xs.length - back];
}

export function histogram(digits: array<u32, 6>): array<u32, 4> {
  let bins = array<u32, 4>();
  for (const d of digits) {
    bins[d % 4]++;
  }
  return bins;
}

export function copies(k: i32): array<i32, 4> {
  const a: array<i32, 2> = [1, -2];
  let b = a.slice();
  b[0] = k;
  a[1] *= k;
  return array<i32, 4>(a[0], a[1], b[0], b[1]);
}

// With no type argument these elements are f32.
export function inferredElements(i: u32): f32 {
  const thirds = array(1, 2, 3);
  return thirds[i] / 2;
}

export function padded(x: f32): f32 {
  let row = fill<f32, 5>(0.5);
  row[2] = x;
  return sum(row);
}

// Each trip reads its element afresh, and `let` gives a copy.
export function runningDoubles(xs: array<i32, 4>): array<i32, 4> {
  let ys = xs.slice();
  let at: i32 = 0;
  for (let y of ys) {
    y *= 2;
    at++;
    if (at < 4) {
      ys[at] += y;
    }
  }
  return ys;
}

//> spans xs=[3, -1.5, 8, 2] => [9.5, 0.5]
//> fromEnd xs=[10, 20, 30] back=1 => 30
//> fromEnd xs=[10, 20, 30] back=3 => 10
//> histogram digits=[0, 5, 9, 3, 13, 7] => [1, 3, 0, 2]
//> copies k=7 => [1, -14, 7, -2]
//> inferredElements i=2 @tolerance=1e-05 => 1.5
//> padded x=4 => 6
//> runningDoubles xs=[1, 1, 1, 1] => [1, 3, 7, 15]
