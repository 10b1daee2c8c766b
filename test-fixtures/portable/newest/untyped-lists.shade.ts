"use typeshade";

// A list with no declared type is a sized array of its elements.
const TAPS = [0.25, 0.5, 0.25];
const CORNERS = [vec2(0, 0), vec2(2, 0), vec2(0, 4)] as const;
let history = [0., 0.];

export function smooth(a: f32, b: f32, c: f32): f32 {
  const window = [a, b, c];
  let sum = 0.;
  for (let i = 0; i < window.length; i++) {
    sum += window[i] * TAPS[i];
  }
  return sum;
}

export function corner(i: i32): vec2 {
  return CORNERS[i];
}

export function remember(x: f32): array<f32, 2> {
  history[1] = x;
  const pair = [history[1] + 1, history[0]];
  pair[1] -= x;
  return pair;
}

//> smooth a=4 b=10 c=-8 => 4.0
//> corner i=2 => [0, 4]
//> remember x=3 => [4, -3]
