"use typeshade";

interface Trio {
  a: i32;
  b: i32;
  c: i32;
}

type Side = "left" | "right" | "Up";

let clock: i32 = 0;

function tick(): i32 {
  clock += 1;
  return clock;
}

export function literalInWrittenOrder(): Trio {
  return { c: tick(), a: clock, b: tick() };
}
//> literalInWrittenOrder => {"a": 1, "b": 2, "c": 1}

function change(trio: Trio): i32 {
  trio.c = 100;
  return 7;
}

export function spreadIsReadFirst(): Trio {
  const source: Trio = { a: 1, b: 2, c: 3 };
  return { b: tick(), ...source, a: change(source) + clock };
}
//> spreadIsReadFirst => {"a": 8, "b": 2, "c": 3}

export function recordInWrittenOrder(side: Side): vec2i {
  const costs: Record<Side, i32> = { right: tick(), left: tick(), Up: tick() };
  costs.left *= 10;
  costs["Up"]++;
  return vec2i(costs[side], costs.left);
}
//> recordInWrittenOrder side="right" => [1, 20]
//> recordInWrittenOrder side="Up" => [4, 20]

export function rotate(): array<i32, 3> {
  const xs: array<i32, 3> = [1, 2, 3];
  [xs[1], xs[2], xs[0]] = xs;
  return xs;
}
//> rotate => [3, 1, 2]

// The right side is whole before a target's index is read.
export function targetsLeftToRight(): vec3i {
  const xs: array<i32, 2> = [0, 0];
  let i: i32 = 0;
  [i, , xs[i]] = [1, tick(), 5 + i];
  return vec3i(xs[0], xs[1], clock);
}
//> targetsLeftToRight => [0, 5, 1]

function pair(): [Trio, Trio] {
  return [{ a: tick(), b: 0, c: 0 }, { a: 10, b: 20, c: 30 }];
}

export function sourceRunsOnce(): vec4i {
  const [{ a }, { b, c: last }] = pair();
  const [] = pair();
  return vec4i(a, b, last, clock);
}
//> sourceRunsOnce => [1, 20, 30, 2]

interface Row {
  cells: array<i32, 2>;
}

export function iteratedPlaceIsFoundOnce(): i32 {
  const rows: array<Row, 2> = [{ cells: [1, 2] }, { cells: [30, 40] }];
  let row: i32 = 0;
  let total: i32 = 0;
  for (const cell of rows[row].cells) {
    total += cell;
    row = 1;
  }
  return total;
}
//> iteratedPlaceIsFoundOnce => 3

export function clausesShareOneScope(kind: i32): i32 {
  switch (kind) {
    case 0:
    case 1:
      let result: i32 = 10;
      return result + kind;
    default:
      result = 20;
      return result;
  }
}
//> clausesShareOneScope kind=1 => 11
//> clausesShareOneScope kind=5 => 20

export function writtenOut(x: f32): vec4 {
  return vec4(Math.log10(x * 125.), Math.cbrt(x), Math.hypot(x, 6.), x ** 2. + Math.expm1(Math.log1p(x)));
}
//> writtenOut x=8 => [3, 2, 10, 72] @tolerance=1e-4

export function scalarBesideVector(v: vec2, shift: i32): vec4 {
  return vec4(min(v, 1.), max(0., v).x, f32(u32(1) << shift));
}
//> scalarBesideVector v=[-3, 3] shift=4 => [-3, 1, 0, 16]
