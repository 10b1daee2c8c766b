"use typeshade";

function add(a: f32, b: f32): f32 {
  return a + b;
}

export function twoResults(xs: array<f32>, ys: array<f32>): vec3 { //: tiers +webgpu
  const total = xs.reduce((acc, x) => acc + x, 0.);
  const first = xs.findIndex((x) => x > 1.);
  const peak = ys.reduce((best, y) => max(best, y), 0.);
  return vec3(total, f32(first), peak);
}
//> twoResults xs=[1, 2, 3] ys=[4, 9] => [6, 1, 9]
//> twoResults xs=[1] ys=[-4] => [1, -1, 0]

export function insideReturn(xs: array<f32>, ys: array<f32>): f32 { //: tiers +webgpu
  return xs.some((x) => x < 0.) && ys.every((y) => y > 0.) ? xs.reduce(add, 0.) / f32(xs.length) : -1.;
}
//> insideReturn xs=[-1, 5] ys=[1] => 2
//> insideReturn xs=[-1, 5] ys=[0] => -1

export function namedCallback(xs: array<f32>, out: array<f32>): void { //: tiers +webgpu
  const put = (x: f32, i: i32): void => {
    out[i] = x * 2.;
  };
  xs.forEach(put);
}
//> namedCallback xs=[1, 2] out=[0, 0] => out=[2, 4]

export function innerLoops(xs: array<u32>, known: array<u32>, out: array<i32>): void { //: tiers +webgpu
  xs.forEach((x, i) => {
    out[i] = known.includes(x) ? known.lastIndexOf(x) : -i32(known.reduce((acc: u32, k) => acc + k, 0));
  });
}
//> innerLoops xs=[1, 2] known=[1, 3, 1] out=[0, 0] => out=[2, -5]

export function storedResult(xs: array<u32>, out: array<u32>): void { //: tiers +webgpu
  out[0] = xs.reduce((acc: u32, x) => acc ^ x, 8);
}
//> storedResult xs=[1, 2] out=[0] => out=[11]

// A method of a sized array is no candidate loop.
export function sizedArray(weights: array<f32, 2>, out: array<f32>): void { //: tiers +webgpu
  const total = weights.reduce((acc, w) => acc * 10. + w, 0.);
  out.fill(total);
}
//> sizedArray weights=[1, 2] out=[0, 0] => out=[12, 12]
