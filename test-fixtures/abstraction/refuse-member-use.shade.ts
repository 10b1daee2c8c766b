"use typeshade";

class Vault {
  private pin: u32 = 1234;
  protected tries: i32 = 0;
  #salt: u32 = 7;
  readonly door: vec2 = vec2(0.);
  static readonly MAX_TRIES: i32 = 3;
  static opened: i32 = 0;

  get locked(): bool {
    return this.tries >= Vault.MAX_TRIES;
  }
  set hint(v: u32) {
    this.#salt = v;
  }
  get hinge(): vec2 {
    return this.door;
  }
  check(guess: u32): bool {
    return (guess ^ this.#salt) === this.pin;
  }
  static fee(): f32 {
    return 2.;
  }
}

class Safe extends Vault {
  own(): i32 {
    return this.tries;
  }
  peek(): u32 {
    return this.pin; //: error class-member
  }
  other(v: Vault): i32 {
    return v.tries; //: error class-member
  }
}

export function useSafe(): i32 {
  const s = new Safe();
  return s.own() + i32(s.peek()) + s.other(new Vault());
}

export function privateOutside(v: Vault): u32 {
  return v.pin; //: error class-member
}

export function protectedOutside(v: Vault): i32 {
  return v.tries; //: error class-member
}

export function hashOutside(v: Vault): u32 {
  return v.#salt; //: error class-member
}

export function readonlyField(): f32 {
  let v = new Vault();
  v.door.x = 1.; // readonly is shallow
  v.door = vec2(1.); //: error read-only-write
  return v.door.x;
}

export function readonlyStatic(): void {
  Vault.MAX_TRIES = 9; //: error read-only-write
}

export function staticThroughSubclass(): void {
  Vault.opened += 1;
  Safe.opened += 1; //: error read-only-write
}

export function noSetter(): void {
  let v = new Vault();
  v.locked = false; //: error class-member
}

export function noGetter(v: Vault): u32 {
  return v.hint; //: error class-member
}

export function writeIntoGetter(): void {
  let v = new Vault();
  v.hinge.x = 1.; //: error assign-target
}

export function staticOnValue(v: Vault): f32 {
  return v.fee(); //: error class-member
}

export function methodOnClass(): bool {
  return Vault.check(1); //: error class-member
}

export function noSuchMethod(v: Vault): bool {
  return v.crack(); //: error class-member
}

export function thisInFunction(): u32 {
  return this.pin; //: error class-member
}
