"use typeshade";

const WEIGHTS: array<f32, 4> = [0.5, 0.25, 0.125, 0.125];

interface Peak {
  at: i32;
  height: f32;
}

function doubled(x: f32): f32 {
  return x * 2.;
}

export function weighted(xs: array<f32, 4>): f32 {
  return xs.map((x, i) => x * WEIGHTS[i]).map(doubled).reduce((acc, x) => acc + x, 0.);
}

export function toPoints(xs: array<f32, 3>): array<vec2, 3> {
  return xs.map((x, i) => vec2(f32(i), x));
}

export function differences(xs: array<i32, 4>): array<i32, 4> {
  return xs.map((x, i, whole) => x - whole[(i + 3) % 4]);
}

// The fold runs left to right, from the first element when there is no start value.
export function digits(ds: array<i32, 4>): vec2i {
  return vec2i(ds.reduce((acc, d) => acc * 10 + d), ds.reduce((acc: i32, d) => d - acc, 1));
}

export function highest(xs: array<f32, 4>): Peak {
  const start: Peak = { at: -1, height: 0. };
  return xs.reduce((best: Peak, x, i): Peak => {
    if (x > best.height) {
      return { at: i, height: x };
    }
    return best;
  }, start);
}

// `some` and `every` stop at the element that decides.
export function visitsUntilDecided(xs: array<f32, 4>, limit: f32): vec4i {
  let a: i32 = 0;
  let b: i32 = 0;
  const over = xs.some((x) => {
    a += 1;
    return x > limit;
  });
  const positive = xs.every((x) => {
    b += 1;
    return x > 0.;
  });
  return vec4i(over ? 1 : 0, a, positive ? 1 : 0, b);
}

// Each element is read when the loop reaches it.
export function runningTotal(a: f32, b: f32): array<f32, 4> {
  let xs: array<f32, 4> = [a, b, a, b];
  xs.forEach((x, i) => {
    if (i < 3) {
      xs[i + 1] += x;
    }
  });
  return xs;
}

export function searches(xs: array<i32, 5>, v: i32): vec4i {
  return vec4i(xs.indexOf(v), xs.lastIndexOf(v), xs.findIndex((x) => x > v), xs.includes(v) ? 1 : 0);
}

//> weighted xs=[2, 4, 8, -16] => 2
//> toPoints xs=[5, 6, 7] => [[0, 5], [1, 6], [2, 7]]
//> differences xs=[1, 4, 9, 16] => [-15, 3, 5, 7]
//> digits ds=[1, 9, 8, 4] => [1984, 5]
//> highest xs=[1, 6, 6, 2] => {"at": 1, "height": 6}
//> highest xs=[-1, -2, -3, -4] => {"at": -1, "height": 0}
//> visitsUntilDecided xs=[1, 5, -1, 9] limit=4 => [1, 2, 0, 3]
//> visitsUntilDecided xs=[1, 2, 3, 4] limit=4 => [0, 4, 1, 4]
//> runningTotal a=1 b=10 => [1, 11, 12, 22]
//> searches xs=[3, 7, 3, 9, 1] v=3 => [0, 2, 1, 1]
//> searches xs=[3, 7, 3, 9, 1] v=10 => [-1, -1, -1, 0]
