"use typeshade";

export function signedShifts(x: i32, n: i32): vec2i {
  return vec2i(x << n, x >> n);
}

export function unsignedShifts(x: u32, n: u32): vec2u {
  return vec2u(x << n, x >> n);
}

export function rotateLeft(x: u32, n: u32): u32 {
  return (x << n) | (x >> (32 - n));
}

export function complements(a: i32, b: u32): vec2u {
  return vec2u(u32(~a), ~b);
}

// TypeScript's precedence, in shapes that WGSL cannot parse without parentheses.
export function ungrouped(a: u32, b: u32, c: u32): vec4u {
  return vec4u(a | b & c, a ^ b | c, a + b << 2, a << 1 + c & 0xff);
}

export function logic(a: bool, b: bool, c: bool): bool {
  return a || b && !c;
}

export function compound(x: i32, n: i32): i32 {
  let y = x;
  y <<= n;
  y |= 5;
  y ^= -1;
  y >>= 2;
  y &= 0x7fffff0f;
  return y;
}

export function lanes(v: vec2u, by: vec2u): vec2u {
  return (v >> by) & vec2u(0xff);
}

//> signedShifts x=-20 n=2 => [-80, -5]
//> signedShifts x=1 n=31 => [-2147483648, 0]
//> signedShifts x=-77 n=33 => [-154, -39]
//> unsignedShifts x=4294967276 n=2 => [4294967216, 1073741819]
//> unsignedShifts x=9 n=32 => [9, 9]
//> unsignedShifts x=2147483649 n=63 => [2147483648, 1]
//> rotateLeft x=2147483649 n=4 => 24
//> rotateLeft x=305419896 n=0 => 305419896
//> complements a=5 b=5 => [4294967290, 4294967290]
//> ungrouped a=12 b=10 c=3 => [14, 7, 88, 192]
//> logic a=true b=false c=true => true
//> logic a=false b=true c=true => false
//> logic a=false b=true c=false => true
//> compound x=1234 n=7 => 2147443982
//> compound x=-3 n=30 => 1879047950
//> lanes v=[305419896, 4294901760] by=[8, 20] => [86, 255]
