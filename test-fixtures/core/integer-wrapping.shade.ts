"use typeshade";

// 32-bit integers wrap, at run time and when the compiler folds them.
export function signedOps(a: i32, b: i32): vec4i {
  return vec4i(a + b, a - b, a * b, -a);
}

export function unsignedOps(a: u32, b: u32): vec3u {
  return vec3u(a + b, a - b, a * b);
}

export function magnitude(a: i32): i32 {
  return abs(a);
}

export function fnv1a(bytes: array<u32, 4>): u32 {
  let h: u32 = 0x811c9dc5;
  for (const b of bytes) {
    h ^= b;
    h *= 16777619;
  }
  return h;
}

export function foldedSquare(): i32 {
  const side: i32 = 70000;
  return side * side;
}

export function foldedBorrow(): u32 {
  const small: u32 = 3;
  return small - 5;
}

export function stepPast(n: u32, k: i32): vec2u {
  let down = n;
  down--;
  let up = k;
  ++up;
  return vec2u(down, u32(up));
}

//> signedOps a=2147483647 b=1 => [-2147483648, 2147483646, 2147483647, -2147483647]
//> signedOps a=-2147483648 b=3 => [-2147483645, 2147483645, -2147483648, -2147483648]
//> signedOps a=123456789 b=987654321 => [1111111110, -864197532, -67153019, -123456789]
//> unsignedOps a=4294967295 b=2 => [1, 4294967293, 4294967294]
//> unsignedOps a=1 b=2 => [3, 4294967295, 2]
//> unsignedOps a=3735928559 b=2654435761 => [2095397024, 1081492798, 2629368383]
//> magnitude a=-5 => 5
//> magnitude a=-2147483648 => -2147483648
//> fnv1a bytes=[116, 101, 115, 116] => 2949673445
//> foldedSquare => 605032704
//> foldedBorrow => 4294967294
//> stepPast n=0 k=2147483647 => [4294967295, 2147483648]
