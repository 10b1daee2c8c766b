"use typeshade";

// An unannotated constant takes a type at each read, and folds as JavaScript does.
const LANES = 3;
const HALF_LANES = LANES / 2;
const MASK = 4294967041;
const TENTH = 0.1;
const TURN: f64 = 2 * Math.PI;
const { floor: down, abs } = Math;

class Grid {
  static SIDE = 5;
}

export function asInteger(u: u32, i: i32): vec2i {
  return vec2i(i32(u * LANES), i * LANES - Grid.SIDE);
}

export function asFloat(x: f32): vec3 {
  return vec3(x * LANES, x * HALF_LANES, 1 / 4 + Grid.SIDE);
}

// No f32 holds this constant.
export function exact(u: u32): u32 {
  return MASK - u;
}

export function localAtTwoTypes(i: i32, x: f32): vec2 {
  const k = 2;
  return vec2(f32(i % k), x * k);
}

export function asDouble(x: f64): vec2f64 {
  const tenth: f64 = TENTH;
  return vec2f64(x * tenth, x * TURN);
}

export function shortNames(x: f32): vec2 {
  return vec2(down(x), abs(x));
}

//> asInteger u=7 i=-4 => [21, -17]
//> asFloat x=0.5 => [1.5, 0.75, 5.25]
//> exact u=2 => 4294967039
//> localAtTwoTypes i=7 x=1.25 => [1, 2.5]
//> asDouble x=123456789.125 @tolerance=1e-12 => [12345678.912500001, 775701883.5017685]
//> shortNames x=-2.25 => [-3, 2.25]
