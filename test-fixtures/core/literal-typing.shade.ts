"use typeshade";

// An integer-written literal takes the type that its uses ask for, and is an f32 when nothing asks.
const SCALE = 5;

interface Slot {
  id: u32;
  offset: i32;
}

function halve(n: u32): u32 {
  return n / 2;
}

function seven() {
  return 7;
}

export function untyped(): vec4 {
  let n = 7;
  return vec4(n / 2, 1 / 4, SCALE / 2, seven() / 2);
}

export function peers(i: i32, x: f32): vec4 {
  return vec4(f32(7 / i), 7 / x, f32(min(1, i) / 2), f32(clamp(i, -3, 1)));
}

export function positions(big: bool): vec4u {
  const slot: Slot = { id: 4000000001, offset: -7 };
  const picked: u32 = big ? 4294967295 : 16777217;
  let later: u32 = 0;
  later = 2 + 3 * 4;
  return vec4u(slot.id, picked, later + halve(9), u32(slot.offset / 2 + 10));
}

// The `e` in these is a hex digit, not an exponent.
export function hexDigits(x: u32): u32 {
  return (x ^ 0x9e3779b9) + 0xe1;
}

// Neither number survives a trip through f32.
export function castLiterals(): vec2u {
  return vec2u(u32(2891336453), u32(i32(16777219)));
}

export function wholeFloats(): vec2i {
  const thousand: i32 = 1e3;
  let two: i32 = 2.;
  two += 1;
  return vec2i(thousand / two, -2147483648);
}

//> untyped @tolerance=1e-05 => [3.5, 0.25, 2.5, 3.5]
//> peers i=2 x=2 @tolerance=1e-05 => [3, 3.5, 0, 1]
//> positions big=true => [4000000001, 4294967295, 18, 7]
//> positions big=false => [4000000001, 16777217, 18, 7]
//> hexDigits x=1 => 2654435993
//> castLiterals => [2891336453, 16777219]
//> wholeFloats => [333, -2147483648]
