"use typeshade";
// In GLSL, `.length` is a method.

interface Rod {
  length: f32;
  length_1: f32;
}

export function reach(x: f32): f32 {
  const rod: Rod = { length: x, length_1: 2 };
  return rod.length * rod.length_1;
}
//> reach x=3 => 6
