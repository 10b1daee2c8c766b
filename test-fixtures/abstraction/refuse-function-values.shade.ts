"use typeshade";

function lighter(x: f32): f32 {
  return x + 0.25;
}

function darker(x: f32): f32 {
  return x - 0.25;
}

function blendTwo(a: f32, b: f32): f32 {
  return (a + b) * 0.5;
}

function toPair(x: f32): vec2 {
  return vec2(x);
}

function apply(f: (x: f32) => f32, x: f32): f32 {
  return f(x);
}

class Wheel {
  spokes: f32 = 4.;
  each(f: () => void): void {
    f();
  }
  depth(n: f32): f32 {
    return this.depth(n - 1.); //: error recursion
  }
}

class Bike {
  wheel: Wheel = new Wheel();
  turns: f32 = 0.;
  spin(): void {
    this.wheel.each(() => { this.turns += 1.; }); //: error unsupported
  }
}

export function ride(): f32 {
  const b = new Bike();
  b.spin();
  return b.turns + b.wheel.depth(2.);
}

export function heldInVariable(x: f32): f32 {
  const g = lighter; //: error unsupported
  return x;
}

export function chosenAtRunTime(up: bool, x: f32): f32 {
  return apply(up ? lighter : darker, x); //: error unsupported
}

export function needsMoreArguments(x: f32): f32 {
  return apply(blendTwo, x); //: error type-mismatch
}

export function wrongResult(x: f32): f32 {
  return apply(toPair, x); //: error type-mismatch
}

export function builtinByName(x: f32): f32 {
  return apply(sin, x); //: error unsupported
}

export function calledTooEarly(x: f32): f32 {
  const scaled = (v: f32): f32 => v * gain;
  const y = scaled(x); //: error unknown-name
  const gain = x * 2.;
  return x + gain;
}

export function writesCapturedConst(x: f32): f32 {
  const total = x * 2.;
  const bump = (): void => {
    total += 1.; //: error read-only-write
  };
  bump();
  return total;
}

export function reassignableFunction(x: f32): f32 {
  let f = (v: f32): f32 => v * 2.; //: error function-shape
  return x;
}
