"use typeshade";

interface Pixel {
  colour: vec3;
}

interface Pixel { alpha: f32 } //: error duplicate-name

// A field is renamed in WGSL. An override cannot be, because the host sets it by name.
class Camera {
  eye: vec3;
  target: vec3;
}

const filter: override<f32> = 1.; //: error reserved-name

function misspelled(radius: f32): f32 {
  const d = raduis * 2.; //: error unknown-name
  const twice = d + d;
  return twice;
}

function hlslName(a: f32, b: f32): f32 {
  return lerp(a, b, 0.5); //: error unknown-function
}

function outOfScope(c: bool): f32 {
  if (c) {
    const inner = 1.;
  }
  return inner; //: error unknown-name
}

function tooEarly(): f32 {
  const a = b + 1.; //: error unknown-name
  const b = 2.;
  return a + b;
}

function textureLetters(uv: vec2): vec2 {
  return uv.st; //: error unknown-name
}

function mixedLetters(c: vec4): vec2 {
  return c.xg; //: error unknown-name
}

function pastTheSize(p: vec2): f32 {
  return p.z; //: error unknown-name
}

function hostGlobal(): f32 {
  return Date.now(); //: error unknown-name
}

function repeatsParameter(x: f32): f32 {
  const x = 2.; //: error duplicate-name
  return 0.;
}

function strictName(): f32 {
  const eval = 1.; //: error reserved-name
  return 0.;
}
