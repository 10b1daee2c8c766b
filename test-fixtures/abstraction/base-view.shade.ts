"use typeshade";

// A derived value may stand for its base: nothing is overridden and nothing is written.
class Parcel {
  constructor(public kg: f32, public size: vec3) {}

  postage(rate: f32): f32 {
    return max(this.kg, this.size.x * this.size.y * this.size.z) * rate;
  }
}

class Insured extends Parcel {
  constructor(kg: f32, size: vec3, public worth: f32) {
    super(kg, size);
  }

  premium(): f32 {
    return this.worth * 0.125;
  }
}

let built: i32 = 0;

function pack(kg: f32): Insured {
  built += 1;
  return new Insured(kg, vec3(1., 2., 0.5), 80.);
}

function quote(p: Parcel): f32 {
  return p.postage(2.);
}

function plain(kg: f32): Parcel {
  return new Insured(kg, vec3(2., 2., 1.), 8.);
}

export function asArgument(kg: f32): f32 {
  const p = new Insured(kg, vec3(1., 2., 1.5), 40.);
  return quote(p) + p.premium();
}

export function asLocalAndResult(kg: f32): vec2 {
  const p: Parcel = new Insured(kg, vec3(1.), 0.);
  return vec2(p.postage(1.), plain(kg).postage(1.));
}

// The converted value is evaluated once, not once per field.
export function evaluatedOnce(kg: f32): vec2 {
  const cost = quote(pack(kg));
  return vec2(cost, f32(built));
}

//> asArgument kg=1 => 11
//> asArgument kg=7 => 19
//> asLocalAndResult kg=2.5 => [2.5, 4]
//> evaluatedOnce kg=3 => [6, 1]
