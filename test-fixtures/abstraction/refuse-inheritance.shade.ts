"use typeshade";

abstract class Sensor {
  bias: f32 = 0.;
  abstract reading(): f32;
}

class Unfinished extends Sensor { gain: f32 = 1.; } //: error class-member

class Lamp {
  watts: f32 = 10.;
  glow(): f32 {
    return this.watts;
  }
}

class Dimmed extends Lamp {
  glow(): f32 {
    return this.watts * 0.5;
  }
}

class Battery {
  charge: f32 = 1.;
  drain(): void {
    this.charge = 0.;
  }
}

class Spare extends Battery {
  shelf: u32 = 0;
}

class Meter {
  volts: f32 = 0.;
}

class Probe extends Meter {
  tip: f32 = 1.;
  viaSuper(): f32 {
    return super.volts; //: error class-member
  }
}

// The same fields as Meter, and no relation to it.
class Gauge {
  volts: f32 = 0.;
}

interface Audible { loudness(): f32; } //: error struct-field

function brightness(l: Lamp): f32 {
  return l.glow();
}

function tipOf(p: Probe): f32 {
  return p.tip + p.viaSuper();
}

function voltsOf(m: Meter): f32 {
  return m.volts;
}

export function probeTip(): f32 {
  return tipOf(new Probe());
}

export function overrideWouldBeLost(): f32 {
  return brightness(new Dimmed()); //: error type-mismatch
}

export function writeWouldBeLost(): f32 {
  const s = new Spare();
  let b: Battery = s; //: error type-mismatch
  b.drain();
  return s.charge;
}

export function downcast(): f32 {
  return tipOf(new Meter()); //: error type-mismatch
}

export function sameShape(): f32 {
  return voltsOf(new Gauge()); //: error type-mismatch
}

export function typeTest(m: Meter): bool {
  return m instanceof Probe; //: error unsupported
}

export function contractAsValue(a: Audible): f32 {
  return 1.;
}
