"use typeshade";

// A program that declares these names itself keeps its own meaning.
const Infinity = 1e6;

function isNaN(x: f32): bool {
  return x === -999.;
}

export function reading(x: f32): f32 {
  return isNaN(x) ? Infinity : x;
}

//> reading x=-999 => 1000000
//> reading x=2 => 2
