"use typeshade";

class Odometer {
  km: f32 = 0.;

  drive(d: f32): void {
    this.km += d;
  }
}

class Sealed {
  private code: f32 = 0.;
}

abstract class Vehicle {
  wheels: u32 = 4;
}

interface Trip {
  km: f32;
}

enum Gear {
  Low,
  High,
}

const FACTORY_FRESH = new Odometer(); //: error invalid-constant

declare const fleet: storage<array<Odometer>, "read">;

export function onReadOnlyStorage(): void {
  fleet[0].drive(1.); //: error class-member
}

export function newAbstract(): void {
  const v = new Vehicle(); //: error class-member
}

export function newInterface(): void {
  const t = new Trip(); //: error class-member
}

export function newEnum(): void {
  const g = new Gear(); //: error class-member
}

export function newVector(): vec3 {
  return new vec3(1., 2., 3.); //: error class-member
}

export function newUnknown(): f32 {
  const c = new Compass(); //: error unknown-name
  return c.heading;
}

export function noConstructor(): void {
  const o = new Odometer(5.); //: error argument-count
}

export function literalWithPrivateField(): void {
  const s: Sealed = { code: 1. }; //: error struct-field
}
