"use typeshade";

// Integer `/` and `%` truncate, and a divisor that is zero at run time has a fixed answer.
export function signedParts(a: i32, b: i32): vec2i {
  return vec2i(a / b, a % b);
}

export function unsignedParts(a: u32, b: u32): vec2u {
  return vec2u(a / b, a % b);
}

export function floorDiv(a: i32, b: i32): i32 {
  const q = a / b;
  return a % b !== 0 && (a < 0) !== (b < 0) ? q - 1 : q;
}

export function tileOf(pixel: vec2i, size: i32): vec4i {
  return vec4i(pixel / size, pixel % size);
}

export function clock(seconds: u32): vec3u {
  let minutes = seconds;
  minutes /= 60;
  const hours = minutes / 60;
  minutes %= 60;
  return vec3u(hours, minutes, seconds % 60);
}

//> signedParts a=7 b=2 => [3, 1]
//> signedParts a=-7 b=2 => [-3, -1]
//> signedParts a=7 b=-2 => [-3, 1]
//> signedParts a=-7 b=-2 => [3, -1]
//> signedParts a=-9 b=0 => [-9, 0]
//> signedParts a=-2147483648 b=-1 => [-2147483648, 0]
//> unsignedParts a=4294967295 b=10 => [429496729, 5]
//> unsignedParts a=3 b=7 => [0, 3]
//> unsignedParts a=12 b=0 => [12, 0]
//> floorDiv a=-7 b=2 => -4
//> floorDiv a=7 b=2 => 3
//> floorDiv a=-8 b=2 => -4
//> tileOf pixel=[37, -37] size=16 => [2, -2, 5, -5]
//> clock seconds=86399 => [23, 59, 59]
//> clock seconds=4000000000 => [1111111, 6, 40]
