"use typeshade";

const EARLY = LATE + 1; //: error unknown-name "above its declaration"
const LATE = 2;

interface Disc {
  radius: f32;
}

class Meter {
  private reading: f32 = 0;
  readonly scale: f32 = 1;
  twice(): f32 {
    return reading * 2; //: error unknown-name "`this.reading`"
  }
}

function habits(x: number, disc: Disc, meter: Meter): void { //: error unknown-type "write `f32`"
  const a = lerp(0., 1., 0.5); //: error unknown-function "`mix`"
  const b = disc.raduis; //: error unknown-name "did you mean `radius`?"
  const c = normalise(vec2(1.)); //: error unknown-function "did you mean `normalize`?"
  const d = vec2(1.).xyz; //: error unknown-name "`xy`"
  const e = meter.reading; //: error class-member "private"
  meter.scale = 2.; //: error read-only-write "readonly"
  const quiet = a + b + c.x + d.x + e + x;
}

function scopes(x: f32): f32 {
  const early = () => late;
  const a = early(); //: error unknown-name "not declared yet"
  const late = x;
  const x = 1.; //: error duplicate-name
  return a;
}

function even(n: u32) {
  return n === 0 ? true : odd(n - 1);
}

function odd(n: u32) {
  return n === 0 ? false : even(n - 1); //: error recursion
}
