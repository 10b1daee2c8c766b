"use typeshade";

class Body {
  x: f32;
  pull: f32;
}

export function lowPass(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 1; i < xs.length; i++) { //: warning read-own-element
    out[i] = (out[i - 1] + xs[i]) * 0.5;
  }
}

// A later iteration writes what this one reads.
export function shiftLeft(xs: array<u32>) {
  for (let i: u32 = 0; i < xs.length - 1; i++) { //: warning read-own-element
    xs[i] = xs[i + 1];
  }
}

export function relativeToFirst(xs: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) { //: warning read-own-element
    xs[i] = xs[i] - xs[0];
  }
}

// No iteration writes an odd element, but the rule wants an index that this iteration writes.
export function copyOddToEven(pairs: u32, xs: array<u32>) {
  for (let i: u32 = 0; i < pairs; i++) { //: warning read-own-element
    xs[2 * i] = xs[2 * i + 1];
  }
}

// The rule is about elements. It does not tell one field from another.
export function attract(bodies: array<Body>) {
  for (let i: u32 = 0; i < bodies.length; i++) { //: warning read-own-element
    let pull = 0.;
    for (let j: u32 = 0; j < bodies.length; j++) {
      pull += bodies[j].x - bodies[i].x;
    }
    bodies[i].pull = pull;
  }
}

// The length of a written array is not an element.
export function countFromEnd(out: array<u32>) {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = out.length - i;
  }
}

//> lowPass xs=[0, 8, 8, 0] out=[0, 0, 0, 0] @tier="cpu" => out=[0, 4, 6, 3]
//> shiftLeft xs=[1, 2, 3, 4] @tier="cpu" => xs=[2, 3, 4, 4]
//> relativeToFirst xs=[5, 7, 9] @tier="cpu" => xs=[0, 7, 9]
//> copyOddToEven pairs=2 xs=[1, 2, 3, 4] @tier="cpu" => xs=[2, 2, 4, 4]
//> attract bodies=[{"x": 0, "pull": 0}, {"x": 1, "pull": 0}, {"x": 5, "pull": 0}] @tier="cpu"
//|   => bodies=[{"x": 0, "pull": 6}, {"x": 1, "pull": 3}, {"x": 5, "pull": -9}]
//> countFromEnd out=[0, 0, 0] => out=[3, 2, 1]
