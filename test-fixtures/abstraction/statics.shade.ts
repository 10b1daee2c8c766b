"use typeshade";

class Profile {
  static readonly TAPS: i32 = 4;
  static calls: u32 = 10;
  static spent = 0.;

  static record(ms: f32): void {
    this.calls += 1;
    Profile.spent += ms;
  }
}

class Coin {
  cents: f32 = 0.;
  static WORTH = 1.;

  static mint<C extends Coin>(this: { new (): C; WORTH: f32 }): C {
    let c = new this();
    c.cents = this.WORTH;
    return c;
  }

  static roll(count: f32): f32 {
    return this.WORTH * count;
  }
}

class Dime extends Coin {
  ridges: f32 = 118.;
  static WORTH = 10.;
}

class ProofDime extends Dime {
  static roll(count: f32): f32 {
    return super.roll(count) + 500.;
  }
}

// A written static starts from its initializer in every call.
export function profile(ms: f32): vec2 {
  for (let i = 0; i < Profile.TAPS; i++) {
    Profile.record(ms);
  }
  return vec2(f32(Profile.calls), Profile.spent);
}

// `this` in a static is the class that the call names.
export function rolls(count: f32): vec4 {
  return vec4(Coin.roll(count), Dime.roll(count), ProofDime.roll(count), ProofDime.WORTH);
}

export function minted(): vec3 {
  const penny = Coin.mint();
  const dime = Dime.mint();
  return vec3(penny.cents, dime.cents, dime.ridges);
}

//> profile ms=1.5 => [14, 6]
//> profile ms=2 => [14, 8]
//> rolls count=40 => [40, 400, 900, 10]
//> minted => [1, 10, 118]
