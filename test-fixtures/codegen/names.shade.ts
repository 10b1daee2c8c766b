"use typeshade";

interface ptr {
  target: f32;
  target_: f32;
  k$: f32;
}

const __half: f32 = 0.5;

// `?:` and `mod` need the built-ins that these hide.
function select(move: f32): f32 {
  return move * 2;
}

function floor(größe: f32): f32 {
  return größe + 100;
}

//> hidden x=7 => 118.5
export function hidden(x: f32): f32 {
  const self: ptr = { target: select(x), target_: mod(x, 4), k$: x > 0 ? __half : 0 };
  return floor(self.target + self.target_ + self.k$) + 1;
}

//> shadowed x=1 => 13
export function shadowed(x: i32): i32 {
  let total = x;
  for (let i: i32 = 0, j: i32 = 0; i < 2; i++, j++) {
    const i: i32 = 5;
    const x_1 = j;
    const x = i + x_1 * 2;
    total += x;
  }
  return total;
}

// In WGSL, `a < b, c > d` starts a template.
//> comparisons a=1 b=2 => [true, false]
export function comparisons(a: i32, b: i32): vec2b {
  return vec2b(a < b, a > b);
}

//> precedence a=6 b=3 => [3, 72, 9, 1]
export function precedence(a: i32, b: i32): vec4i {
  return vec4i(a & b | 1, a + b << b, a - -b, i32(a > b && b > a || a === 6));
}
