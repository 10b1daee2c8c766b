"use typeshade";

export function double(xs: i32[]) {
  for (let i = 0; i < xs.length; i++) xs[i] *= 2;
}

export function first(xs: i32[]): i32 {
  return xs[0];
}

function twice(xs: i32[]) {
  double(xs);
  double(xs);
}

function aboveFirst(xs: i32[]): i32 {
  return first(xs) + 1;
}

export function byHelper(xs: i32[]) { //: tiers +webgpu
  twice(xs);
}

export function byClosure(xs: i32[]) { //: tiers +webgpu
  const run = () => {
    double(xs);
  };
  run();
}

export function inLoop(xs: i32[], out: i32[]) { //: tiers +webgpu
  for (let i = 0; i < out.length; i++) out[i] = aboveFirst(xs) * xs[i];
}

//> byHelper xs=[1, 2, 3] @width=3 => xs=[4, 8, 12]
//> byClosure xs=[1, 2, 3] @width=3 => xs=[2, 4, 6]
//> inLoop xs=[1, 2, 3] out=[0, 0, 0] @width=3 => out=[2, 4, 6]
