"use typeshade";

// With `objects = "values"` each of these would change a copy, so each is refused.
interface Ball {
  at: vec2;
  radius: f32;
}

class Odometer {
  km: f32 = 0.;

  drive(d: f32): void {
    this.km += d;
  }
  plus(d: f32): Odometer {
    this.km += d;
    return this;
  }
}

function fresh(): Odometer {
  return new Odometer();
}

function constCopy(b: Ball): Ball {
  const same = b;
  same.radius = 1.; //: error read-only-write
  return same;
}

function parameterField(b: Ball): Ball {
  b.at.x = 0.; //: error assign-target
  return b;
}

function parameterElement(xs: array<f32, 2>): f32 {
  xs[0] = 1.; //: error assign-target
  return xs[1];
}

export function onParameter(o: Odometer): void {
  o.drive(1.); //: error class-member
}

export function onConstCopy(): f32 {
  const a = new Odometer();
  const b = a;
  b.drive(1.); //: error class-member
  return a.km;
}

export function onTemporary(): void {
  fresh().drive(1.); //: error class-member
}

export function chainInExpression(): f32 {
  let o = new Odometer();
  return 1. + o.plus(1.).plus(2.).km; //: error class-member
}
