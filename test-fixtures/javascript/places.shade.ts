"use typeshade";

// What JavaScript does otherwise than a GPU: sharing, references, and the order of a store's parts.

interface Cell {
  at: vec3;
  tags: array<i32, 2>;
}

let calls: i32 = 0;
let home: Cell;

function next(): i32 {
  calls++;
  return calls - 1;
}

function bump(@inout x: f32) {
  x += 1.;
}

function swap(@inout a: vec2, @inout b: vec2) {
  const kept = a;
  a = b;
  b = kept;
}

function reset(@out cell: Cell) {
  cell = { at: vec3(7.), tags: [8, 9] };
}

//> vectorsAreValues => [1, 2, 9, 2]
export function vectorsAreValues(): vec4 {
  const a = vec2(1., 2.);
  let b = a;
  b.x = 9.;
  return vec4(a, b);
}

//> anIndexIsEvaluatedOnce => [15, 20, 37, 3]
//> anIndexIsEvaluatedOnce => [15, 20, 37, 3]
export function anIndexIsEvaluatedOnce(): vec4 {
  const xs: array<vec2, 3> = [vec2(10.), vec2(20.), vec2(30.)];
  xs[next()].x += 5.;
  xs[next()].y = 6.;
  xs[next()] += vec2(7.);
  return vec4(xs[0].x, xs[1].x, xs[2].x, f32(calls));
}

//> referencesReachParts => [1, 1, 3, 5]
export function referencesReachParts(): vec4 {
  let x = 0.;
  const ys: array<f32, 2> = [0., 0.];
  const pairs: array<vec2, 2> = [vec2(2., 3.), vec2(4., 5.)];
  let other = vec2(4., 5.);
  bump(x);
  bump(ys[1]);
  swap(pairs[0], other);
  return vec4(x, ys[1], other.y, pairs[0].y);
}

//> aWholeStructIsAssignedThroughAReference => [7, 9, 0]
export function aWholeStructIsAssignedThroughAReference(): vec3 {
  const before = home.at.x;
  reset(home);
  return vec3(home.at.x, f32(home.tags[1]), before);
}

//> matricesAreValues => [1, 2, 3, 4, 5, 6, 3, 9]
export function matricesAreValues(): mat4x2 {
  const a = mat2x2(1., 2., 3., 4.);
  let b = a;
  b[0] = vec2(5., 6.);
  b[1].y = 9.;
  return mat4x2(a[0], a[1], b[0], b[1]);
}

//> beyondTheEnd at=5 @tier="cpu" => [0, 0, 3]
export function beyondTheEnd(at: i32): vec3i {
  const xs: array<i32, 2> = [1, 2];
  const cells: array<Cell, 1> = [{ at: vec3(0.), tags: [1, 1] }];
  xs[at] = 4;
  cells[at].tags[0] = 4;
  return vec3i(xs[at], cells[at].tags[0], xs[0] + xs[1]);
}
