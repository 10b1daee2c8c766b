"use typeshade";

// Names that generated JavaScript, or a view, has its own use for.

export interface Promise {
  constructor: f32;
  toString: f32;
}

const $values: f32 = 2.;

function Object(Array: f32): f32 {
  const Number: array<f32, 2> = [Array, $values];
  return Number[0] * Number[1];
}

//> $ $in=3 크기={"constructor": 1, "toString": 4} => 11
export function $($in: f32, 크기: Promise): f32 {
  return Object($in) + 크기.constructor + 크기.toString;
}

//> compare xs=[1, 2] out=[0, 0] => out=[1, 0]
export function compare(xs: array<f32>, out: array<u32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    const low = xs[i];
    const high = 2.;
    const last = xs[1];
    out[i] = all(vec2b(low < high, last > xs[i])) ? 1 : 0;
  }
}

//> delete x=1 => 2
function twice(x: f32): f32 {
  return x * 2.;
}

export { twice as delete };
