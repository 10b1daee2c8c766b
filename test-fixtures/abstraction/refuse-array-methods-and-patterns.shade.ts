"use typeshade";

interface Size {
  w: f32;
  h: f32;
}

declare const heights: storage<array<f32>>;

function measure(): Size {
  return { w: 1., h: 2. };
}

export function keepSome(xs: array<f32, 4>): void {
  const kept = xs.filter((x) => x > 0.); //: error unsupported
}

export function findOne(xs: array<f32, 4>): void {
  const found = xs.find((x) => x > 0.); //: error unsupported
}

export function thisArgument(xs: array<f32, 4>, s: Size): bool {
  return xs.some((x) => x > 0., s); //: error argument-count
}

export function mapUnsized(): void {
  const ys = heights.map((h) => h * 2.); //: error unsupported
}

export function reduceUnsizedWithoutStart(): f32 {
  return heights.reduce((a, h) => a + h); //: error argument-count
}

export function reduceUnsizedWithStart(): f32 {
  return heights.reduce((a, h) => a + h, 0.);
}

export function indexIsAnInteger(xs: array<f32, 4>): void {
  const ys = xs.map((x, i) => x * i); //: error type-mismatch
}

export function patternTooLong(xs: [f32, f32]): f32 {
  const [a, b, c] = xs; //: error unsupported
  return a + b + c;
}

export function restElement(xs: array<f32, 4>): void {
  const [head, ...tail] = xs; //: error unsupported
}

export function patternDefault(s: Size): void {
  const { w = 1. } = s; //: error unsupported
}

export function listPatternOnVector(v: vec2): void {
  const [x, y] = v; //: error unsupported
}

export function unknownField(s: Size): void {
  const { depth } = s; //: error unknown-name
}

export function boundNameIsConst(s: Size): void {
  const { w } = s;
  w = 2.; //: error read-only-write
}

export function spreadOfCall(): Size {
  return { ...measure(), h: 3. }; //: error unsupported
}

export function spreadOfList(xs: [f32, f32]): void {
  const ys: array<f32, 3> = [...xs, 1.]; //: error host-statement
}
