"use typeshade";

type Quad<T> = array<T, 4>;

interface Sizes {
  w: f32;
  h: f32;
}

interface Twice { a: f32; }
interface Twice { b: f32; } //: error duplicate-name

enum Mood { Calm, Loud = "loud" } //: error type-mismatch

enum Axis {
  X,
  Y,
}

namespace Tools {
  export const EPS: f32 = 0.001;
  export let counter: f32 = 0.; //: error top-level
}

function same<T>(a: T, b: T): T {
  return a;
}

function blank<T>(n: f32): f32 {
  return n;
}

export function mixedTuple(p: [f32, vec3]): void {} //: error unknown-type

export function twoCarriers(p: f32 | vec3): void {} //: error unknown-type

export function genericAlias(q: Quad<f32>): void {} //: error unknown-type

export function utilityType(s: Partial<Sizes>): void {} //: error unknown-type

export function argumentsDisagree(x: f32, v: vec2): f32 {
  return same(x, v); //: error type-mismatch
}

export function nothingSettlesIt(): f32 {
  return blank(1.); //: error unknown-type
}

export function tooManyTypeArguments(x: f32): f32 {
  return same<f32, u32>(x, x); //: error unknown-type
}

export function missingMember(): Axis {
  return Axis.Z; //: error unknown-name
}

export function bareMember(): Axis {
  return Y; //: error unknown-name
}

export function enumIsAnInteger(x: f32): f32 {
  return x * f32(Axis.Y) + Tools.EPS;
}

export function enumIsNoFloat(x: f32, a: Axis): f32 {
  return x * a; //: error type-mismatch
}

export function noImplementation(x: f32): f32; //: error function-shape
