"use typeshade";

const MISSING = NaN;
const FAR: f32 = Number.POSITIVE_INFINITY;
const NEAR = min(FAR, 3.);
const EMPTY_BOX = vec2(FAR, -FAR);
const EDGES: array<f32, 3> = [-Infinity, 0., Infinity];
let nearest = Infinity;

//> constants out=[0, 0, 0, 0, 0, 0, 0] k=2
//|   => out=["NaN", "Infinity", 3, "-Infinity", "Infinity", "NaN", "-Infinity"]
export function constants(out: array<f32>, k: i32) {
  for (let i = 0; i < out.length; i++) {
    out[i] = array(MISSING, FAR, NEAR, EMPTY_BOX.y, EDGES[k], Infinity - Infinity, 2 * Number.NEGATIVE_INFINITY)[i];
  }
}

function meet(distance: f32): void {
  if (distance > 0.) nearest = min(nearest, distance);
}

//> moduleVariable a=-1 b=-2 => "Infinity"
//> moduleVariable a=2 b=5 => 2
export function moduleVariable(a: f32, b: f32): f32 {
  meet(a);
  meet(b);
  return nearest;
}

//> classify xs=[1, "NaN", "-Infinity", 3e38] out=[[9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9], [9, 9, 9, 9]]
//|   => out=[[0, 1, 0, 1], [1, 0, 1, 0], [0, 0, 0, 1], [0, 1, 0, 1]]
export function classify(xs: array<f32>, out: array<vec4u>) {
  for (let i = 0; i < xs.length; i++) {
    const x = xs[i];
    out[i] = vec4u(u32(isNaN(x)), u32(Number.isFinite(x)), u32(xs[i] !== xs[i]), u32(x === x));
  }
}

//> lanes v=[1, "NaN", "Infinity"] => [[0, 1, 0], [1, 0, 0], [0, 1, 0]]
export function lanes(v: vec3): array<vec3u, 3> {
  return [vec3u(isNaN(v)), vec3u(isFinite(v)), vec3u(v !== v)];
}

//> unequal vs=[["NaN", 1, 0, 0], ["Infinity", "Infinity", 0, 0]] => vs=[[1, 0, 1, 1], [0, 1, 0, 0]]
export function unequal(vs: array<vec4>) {
  for (let i = 0; i < vs.length; i++) {
    const { x, y } = vs[i];
    const list = array(x, y);
    vs[i] = vec4(f32(x !== y), f32(x === y), f32(x !== Infinity), f32(list.includes(NaN)));
  }
}

//> blank xs=[1, -1] => xs=[1, "NaN"]
export function blank(xs: array<f32>) {
  for (let i = 0; i < xs.length; i++) {
    if (xs[i] < 0.) xs[i] = NaN;
  }
}

//> doubles out=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0] x=2
//|   => out=["Infinity", "-Infinity", 0, "Infinity", "Infinity", "Infinity", 2, 2, 1, 0]
//> doubles out=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0] x=2 @fp64="integer"
//|   => out=["Infinity", "-Infinity", 0, "Infinity", "Infinity", "Infinity", 2, 2, 1, 0]
export function doubles(out: array<f64>, x: f64) {
  for (let i = 0; i < out.length; i++) out[i] = beyondRange(x)[i];
}

function beyondRange(x: f64): array<f64, 10> {
  const far: f64 = Infinity;
  const none = far - far;
  return [
    far + x,
    -x * far,
    x / far,
    far / x,
    sqrt(far),
    round(far),
    min(none, x),
    max(x, none),
    f32(isNaN(none) && none !== none),
    f32(isFinite(far)),
  ];
}
