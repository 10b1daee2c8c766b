"use typeshade";

interface Band {
  lo: f32;
  hi: f32;
}

const SIDE: u32 = 4;
const CELLS: u32 = SIDE * SIDE;
const DEPTH: i32 = -3;
const VERBOSE: bool = false;
const GAIN = 1.5;
const OFFSETS = vec3i(DEPTH, 0, 2);
const DIAGONAL: vec2 = normalize(vec2(3., 4.));
const WAVE: f32 = sin(0.5) * GAIN;
const TAPS: array<f32, 3> = [0.25, 0.5, 0.25];
const CORNERS = array<vec2i, 3>(vec2i(0, 0), vec2i(4, 0), vec2i(0, -4));
const SWAP: mat2 = mat2(vec2(0., 1.), vec2(1., 0.));
const AUDIBLE: Band = { lo: 20., hi: 20000. };

export function wrapCell(i: u32): vec2u {
  const cell = i % CELLS;
  return vec2u(cell % SIDE, cell / SIDE);
}

export function shifted(corner: u32): vec2i {
  return CORNERS[corner] + OFFSETS.xz * DEPTH;
}

export function blur(xs: array<f32, 3>): f32 {
  let total = 0.;
  for (let i = 0; i < TAPS.length; i++) {
    total += xs[i] * TAPS[i];
  }
  return VERBOSE ? 0. : total * GAIN;
}

export function fromBuiltins(): vec3 {
  return vec3(SWAP * DIAGONAL, WAVE);
}

export function limit(hz: f32): f32 {
  return clamp(hz, AUDIBLE.lo, AUDIBLE.hi);
}

//> wrapCell i=27 => [3, 2]
//> shifted corner=1 => [13, -6]
//> shifted corner=2 => [9, -10]
//> blur xs=[4, 8, 2] => 8.25
//> fromBuiltins @tolerance=0.001 => [0.8, 0.6, 0.7191383]
//> limit hz=5 => 20
//> limit hz=440 => 440
//> limit hz=96000 => 20000
