"use typeshade";

abstract class Tariff {
  protected fee: f32 = 2.;
  cap: f32 = 100.;

  constructor(public days: f32) {
    this.cap += days;
  }

  protected abstract energy(kwh: f32): f32;

  // Compiled once per concrete class, so each reaches its own `energy`.
  bill(kwh: f32): f32 {
    return min(this.fee * this.days + this.energy(kwh), this.cap);
  }
}

class Standard extends Tariff {
  protected energy(kwh: f32): f32 {
    return kwh * 0.25;
  }
}

class Tiered extends Tariff {
  // Runs after the base constructor, so it sees the raised cap.
  allowance: f32 = this.cap * 0.5;

  constructor(days: f32, public peak: f32) {
    super(days);
    this.fee = 1.;
  }

  protected energy(kwh: f32): f32 {
    return min(kwh, this.allowance) * 0.125 + max(kwh - this.allowance, 0.) * this.peak;
  }
}

class Solar extends Tiered {
  // Inherits the constructor, and replaces the base's value afterwards.
  cap: f32 = 40.;

  protected energy(kwh: f32): f32 {
    return super.energy(kwh * 0.5);
  }
}

class SolarPlus extends Solar {
  bill(kwh: f32): f32 {
    return super.bill(kwh) - 1.;
  }
}

export function bills(days: f32, kwh: f32): vec4 {
  return vec4(
    new Standard(days).bill(kwh),
    new Tiered(days, 0.5).bill(kwh),
    new Solar(days, 0.5).bill(kwh),
    new SolarPlus(days, 0.5).bill(kwh),
  );
}

export function initOrder(days: f32): vec4 {
  const t = new Tiered(days, 0.5);
  const s = new SolarPlus(days, 0.5);
  return vec4(t.cap, t.allowance, s.cap, s.allowance);
}

//> bills days=4 kwh=16 => [12, 6, 5, 4]
//> bills days=10 kwh=130 => [52.5, 54.375, 21.875, 20.875]
//> bills days=2 kwh=1000 => [102, 102, 40, 39]
//> initOrder days=10 => [110, 55, 40, 55]
