"use typeshade";

interface Size {
  width: f32;
  height: f32;
}

function area(s: Size, scale: f32 = 1.): f32 {
  return s.width * s.height * scale;
}

function missingField(): Size {
  return { width: 1. }; //: error struct-field
}

function extraField(): Size {
  return { width: 1., height: 2., depth: 3. }; //: error struct-field
}

function noSuchStruct(): f32 {
  const thing = { colour: 1. }; //: error unknown-name
  return 0.;
}

function tooFewArguments(): f32 {
  return area(); //: error argument-count
}

function tooFewComponents(p: vec2): vec4 {
  return vec4(p, 1.); //: error argument-count
}

function shortList(): f32 {
  const xs: array<f32, 3> = [1., 2.]; //: error argument-count
  return xs[0];
}

function clampScalars(v: vec3): vec3 {
  return clamp(v, 0., 1.); //: error math-argument
}

function scalarExponent(v: vec3): vec3 {
  return pow(v, 2.2); //: error math-argument
}

function integerSine(i: i32): void {
  const s = sin(i); //: error math-argument
}

function flatCross(a: vec2, b: vec2): void {
  const c = cross(a, b); //: error math-argument
}

function dotOfTwoSizes(a: vec3, b: vec4): f32 {
  return dot(a, b); //: error math-argument
}

function mixOfTwo(a: f32, b: f32): f32 {
  return mix(a, b); //: error argument-count
}

function seedless(): f32 {
  return Math.random(); //: error argument-count
}

function newVector(): vec2 {
  return new vec2(1., 2.); //: error class-member
}
