"use typeshade";

// Only a written `Infinity` or `NaN` is one.
const HUGE = 1e308 * 10; //: error invalid-constant "not a finite number"

export function mistakes(x: f32): f32 {
  const literal = 1e400; //: error invalid-constant "write `Infinity`"
  const whole = u32(Infinity); //: error type-mismatch "Infinity does not fit `u32`"
  const root = (-8.) ** 0.5; //: error invalid-constant
  const step = Number.EPSILON; //: error unknown-name "`Number.EPSILON` is not available"
  return x * HUGE;
}

let seed = 2654435761; //: error type-mismatch "would round 2654435761 to 2654435840"

export function fromModule(): u32 {
  return u32(seed);
}

export function fromLocal(): u32 {
  let z = 16777217; //: error type-mismatch "would round 16777217 to 16777216"
  return u32(z);
}

export function fromPatternAndCast(isOdd: bool): u32 {
  const [p, q] = [16777217, 2]; //: error type-mismatch "would round"
  return u32(p + q) + u32(isOdd ? 16777219 : 0) + u32(16777217); //: error type-mismatch "would round 16777219"
}

function prime() {
  let p = 16777259;
  return p;
}

export function fromCall(): u32 {
  let z = prime(); //: error type-mismatch "a whole number that this call gives"
  return u32(z);
}

export function decided(n: u32): vec4 {
  let base = 16777217;
  base += n + prime();
  let exact = 16777216;
  let rounded: f32 = 16777217;
  let scaled = 16777217;
  return vec4(f32(base), exact, rounded, scaled * 0.5 + f32(n) / 4294967295);
}
