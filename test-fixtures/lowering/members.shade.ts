"use typeshade";

let picks: i32 = 0;

function pick(): i32 {
  picks += 1;
  return 1;
}

class Dial {
  #turns: i32 = 1;
  static #made: i32 = 0;
  static home = vec2(1., 2.);
  static readonly STEP: i32 = 3;

  get turns(): i32 {
    return this.#turns;
  }
  set turns(value: i32) {
    this.#turns = min(value, 20);
  }
  static get made(): i32 {
    return Dial.#made;
  }
  static set made(value: i32) {
    Dial.#made = value * 2;
  }
  turn(by: i32): this {
    this.#turns += by;
    return this;
  }
  read(): i32 {
    return this.#turns;
  }
}

class Geared extends Dial {
  get turns(): i32 {
    return super.turns * 100;
  }
  set turns(value: i32) {
    super.turns = value / 100;
  }
}

export function accessors(): vec4i {
  const dial = new Dial();
  dial.turns <<= 3;
  dial.turns++;
  const { turns } = dial;
  const geared = new Geared();
  geared.turns += 200;
  Dial.made += Dial.STEP;
  return vec4i(turns, geared.turns, geared.read(), Dial.made);
}
//> accessors => [9, 300, 3, 6]

export function setterInTuple(): vec2i {
  const dial = new Dial();
  let other: i32 = 50;
  [dial.turns, other] = [other, dial.turns];
  return vec2i(dial.turns, other);
}
//> setterInTuple => [20, 1]

// The index runs once, and every link lands on the element.
export function chainOnElement(): vec4i {
  const dials: array<Dial, 2> = [new Dial(), new Dial()];
  const last = dials[pick()].turn(2).turn(3).read();
  return vec4i(last, dials[0].turns, dials[1].turns, picks);
}
//> chainOnElement => [6, 1, 6, 1]

export function chainOnNew(): i32 {
  const dial = new Dial().turn(1).turn(1);
  dial.turn(10);
  return dial.turns;
}
//> chainOnNew => 13

class Tally {
  n: i32;
  add(): void {
    this.n += 1;
  }
}

class Registry {
  static byMethod: Tally = { n: 10 };
  static byName: Tally = { n: 20 };
  static byParameter: i32 = 30;
  static untouched: Tally = { n: 40 };
}

function raise(@inout value: i32): void {
  value += 1;
}

// However a static is written, it is a variable.
export function writtenStatics(): vec4i {
  Registry.byMethod.add();
  const named = Registry.byName;
  named.n += 1;
  raise(Registry.byParameter);
  return vec4i(Registry.byMethod.n, Registry.byName.n, Registry.byParameter, Registry.untouched.n);
}
//> writtenStatics => [11, 21, 31, 40]

export function partOfStatic(): vec2 {
  Dial.home.x += 4.;
  return Dial.home;
}
//> partOfStatic => [5, 2]
