"use typeshade";

export function compose(a: vec2, b: vec3f, s: f32): array<vec4, 6> {
  return [vec4(a, a.yx), vec4(s, b), vec4(b, 1), vec4(s, a, s), vec4(s), vec4()];
}

export function namedElement(n: u32): vec3<u32> {
  return vec3<u32>(n, 4294967295, 2) + vec3u() + vec3u(1);
}

export function swizzles(c: vec4): array<vec3, 4> {
  return [c.zyx, c.bga, c.xy.yyx, (c * 2.).wzyx.rgb];
}

export function widen(p: vec2i): vec4i {
  return p.yxxy * vec4i(1, -1, 2, -2);
}

// The right side is read whole before the vector is written.
export function rotateLanes(v: vec3): vec3 {
  let r = v;
  r = r.yzx;
  r.g += r.x;
  r[2] *= 10.;
  return r;
}

export function axis(i: u32, v: vec3): vec3 {
  const unit = vec3(0.);
  unit[i] = v[i];
  return unit;
}

export function copied(v: vec2): vec4 {
  let a = v;
  let b = a;
  b.x = 100.;
  a.y++;
  return vec4(a, b);
}

//> compose a=[1, 2] b=[3, 4, 5] s=9
//|   => [[1, 2, 2, 1], [9, 3, 4, 5], [3, 4, 5, 1], [9, 1, 2, 9], [9, 9, 9, 9], [0, 0, 0, 0]]
//> namedElement n=6 => [7, 0, 3]
//> swizzles c=[1, 2, 3, 4] => [[3, 2, 1], [3, 2, 4], [2, 2, 1], [8, 6, 4]]
//> widen p=[3, 5] => [5, -3, 6, -10]
//> rotateLanes v=[1, 2, 3] => [2, 5, 10]
//> axis i=1 v=[4, 5, 6] => [0, 5, 0]
//> axis i=2 v=[4, 5, 6] => [0, 0, 6]
//> copied v=[1, 2] => [1, 3, 100, 2]
