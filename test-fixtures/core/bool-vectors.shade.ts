"use typeshade";

export function insideBox(p: vec3, lo: vec3, hi: vec3): bool {
  return all(p >= lo) && !any(p > hi);
}

export function equalLanes(a: vec3i, b: vec3i): vec3b {
  return a === b;
}

export function flipped(a: vec2u, b: vec2u): vec4b {
  const less = a < b;
  return vec4b(!less, less.yx);
}

export function foldNegative(v: vec4): vec4 {
  return select(v, v * -2., v < vec4(0.));
}

// The false value comes first.
export function scalarSelect(a: i32, b: i32, takeSecond: bool): i32 {
  return select(a, b, takeSecond);
}

export function countNonzero(v: vec4i): u32 {
  const ones = vec4u(vec4b(v));
  return dot(ones, vec4u(1));
}

export function differ(a: vec2, b: vec2): bool {
  return any(a !== b) && all(true);
}

//> insideBox p=[1, 1, 2] lo=[0, 1, 0] hi=[2, 2, 2] => true
//> insideBox p=[1, 1, 2.5] lo=[0, 0, 0] hi=[2, 2, 2] => false
//> insideBox p=[-1, 1, 1] lo=[0, 0, 0] hi=[2, 2, 2] => false
//> equalLanes a=[1, 2, 3] b=[1, -2, 3] => [true, false, true]
//> flipped a=[1, 4294967295] b=[2, 0] => [false, true, false, true]
//> foldNegative v=[1, -2, 3, -0.5] => [1, 4, 3, 1]
//> scalarSelect a=10 b=20 takeSecond=true => 20
//> scalarSelect a=10 b=20 takeSecond=false => 10
//> countNonzero v=[0, -3, 7, 0] => 2
//> differ a=[1, 2] b=[1, 2] => false
//> differ a=[1, 2] b=[1, 3] => true
