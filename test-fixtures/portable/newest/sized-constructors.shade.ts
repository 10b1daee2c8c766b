"use typeshade";

// With a constant length, these build an `array<T, N>`, in any function.
const TAPS = 4;

class Delay {
  line = new Array(3).fill(0.5);
}

export function zeros(k: i32, x: f32): array<f32, 4> {
  const row = new Float32Array(TAPS);
  row[k] = x;
  return row;
}

export function copies(v: vec2): array<vec2, 3> {
  const row = new Array(3).fill(v);
  row[1].y = 0;
  return row;
}

export function ramp(step: f32): array<f32, 4> {
  return Array.from({ length: 4 }, (_, i) => f32(i) * step);
}

export function delayed(x: f32): f32 {
  const delay = new Delay();
  delay.line[0] = x;
  return delay.line[0] + delay.line[2] * f32(delay.line.length);
}

// `fill` gives back the array that it fills.
export function refilled(x: f32): array<f32, 2> {
  const pair: array<f32, 2> = [1, 2];
  return pair.fill(x);
}

//> zeros k=2 x=7 => [0, 0, 7, 0]
//> copies v=[1, 2] => [[1, 2], [1, 0], [1, 2]]
//> ramp step=1.5 => [0.0, 1.5, 3.0, 4.5]
//> delayed x=2 => 3.5
//> refilled x=9 => [9, 9]
