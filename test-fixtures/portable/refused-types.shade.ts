"use typeshade";

function plainNumber(x: number): f32 { //: error unknown-type
  return 1.;
}

function plainBoolean(flag: boolean): f32 { //: error unknown-type
  return 1.;
}

function bracketArray(xs: f32[]): f32 { //: error function-shape
  return 1.;
}

function glslName(colour: float3): f32 { //: error unknown-type
  return 1.;
}

function noAnnotation(x): f32 { //: error unknown-type
  return 1.;
}

function mixedTuple(pair: [f32, vec3]): f32 { //: error unknown-type
  return 1.;
}

function twoTypes(either: f32 | vec3): f32 { //: error unknown-type
  return 1.;
}

function emptyArray(xs: array<f32, 0>): f32 { //: error unknown-type
  return 1.;
}

function nestedArrays(): f32 {
  const grid: array<array<f32, 2>, 2> = [[1., 0.], [0., 1.]]; //: error unsupported
  return 1.;
}

function claimIsNoCast(x: f32): i32 {
  const whole = x as i32; //: error type-mismatch
  return 1;
}
