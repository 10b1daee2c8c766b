"use typeshade";

export function toInt(x: f32): i32 {
  return i32(x);
}

export function toUnsigned(x: f32): u32 {
  return u32(x);
}

export function reinterpret(i: i32, u: u32): vec2u {
  return vec2u(u32(i), u32(i32(u) / 2));
}

export function allOnes(): u32 {
  const none: i32 = -1;
  return u32(none);
}

export function fromBool(b: bool): vec3 {
  return vec3(f32(b), f32(i32(!b)), f32(u32(b) + 4));
}

export function toBool(x: f32, n: u32): vec2b {
  return vec2b(bool(x), bool(n));
}

export function cellOf(p: vec3): vec3i {
  return vec3i(p);
}

export function centreOf(id: vec3u): vec2 {
  return vec2(id.xy) + 0.5;
}

export function wrapLanes(v: vec2i): vec2u {
  return vec2u(v);
}

export function floatBits(v: vec2): vec3u {
  return vec3u(bitcast<vec2u>(v), bitcast<u32>(-v.x));
}

export function unitFloat(h: u32): f32 {
  return bitcast<f32>((h >> 9) | 0x3f800000) - 1.;
}

//> toInt x=2.75 => 2
//> toInt x=-2.75 => -2
//> toInt x=100000000000000000000 => 2147483520
//> toInt x=-100000000000000000000 => -2147483648
//> toUnsigned x=255.5 => 255
//> toUnsigned x=-3.5 => 0
//> toUnsigned x=3000000000 => 3000000000
//> toUnsigned x=100000000000000000000 => 4294967040
//> reinterpret i=-2 u=4294967290 => [4294967294, 4294967293]
//> allOnes => 4294967295
//> fromBool b=true => [1, 0, 5]
//> fromBool b=false => [0, 1, 4]
//> toBool x=0.25 n=0 => [true, false]
//> toBool x=0 n=4 => [false, true]
//> cellOf p=[1.5, -1.5, -0.25] => [1, -1, 0]
//> centreOf id=[3, 9, 100] => [3.5, 9.5]
//> wrapLanes v=[-1, 7] => [4294967295, 7]
//> floatBits v=[1, -0.15625] => [1065353216, 3189768192, 3212836864]
//> unitFloat h=3221225472 => 0.75
