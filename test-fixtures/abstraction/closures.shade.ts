"use typeshade";

// A closure reads and writes the variable itself, not a copy made where it was declared.
export function seesLaterWrites(x: f32): vec2 {
  let gain = 2.;
  const amplify = (v: f32): f32 => v * gain;
  const first = amplify(x);
  gain = 5.;
  return vec2(first, amplify(x));
}

export function sharedState(a: f32, b: f32): vec3 {
  let total = 0.;
  let count: i32 = 0;
  const note = (v: f32): void => {
    total += v;
    count++;
  };
  // Writes only through `note`, and still needs both variables by reference.
  const notePair = function (v: f32): f32 {
    note(v);
    note(v * 2.);
    return total;
  };
  const middle = notePair(a);
  note(b);
  return vec3(middle, total, f32(count));
}

export function hoistedAndNested(n: i32): i32 {
  let acc: i32 = 1;
  grow();
  grow();
  return acc;

  function grow(): void {
    const by = (): i32 => n + acc;
    acc = by() * 2;
  }
}

export function writesParameter(x: f32): f32 {
  const halve = () => x *= 0.5;
  halve();
  halve();
  return x;
}

export function perIteration(k: f32): f32 {
  let total = 0.;
  for (let i = 0; i < 4; i++) {
    const weight = (v: f32) => v * f32(i);
    total += weight(k);
  }
  return total;
}

// A local function hides the builtin, and its parameter hides the outer local.
export function hiding(x: f32): f32 {
  const v = 100.;
  const step = (v: f32): f32 => v + 1.;
  return step(x) + v;
}

class Purse {
  coins: f32 = 0.;
  bonus: f32 = 2.;
  // A field that holds a function is a method.
  worth = (rate: f32): f32 => this.coins * rate;

  earn(a: f32, b: f32): void {
    const add = (v: f32): void => {
      this.coins += v * this.bonus;
    };
    add(a);
    add(b);
  }
}

export function capturesThis(a: f32, b: f32): f32 {
  const p = new Purse();
  p.earn(a, b);
  return p.worth(0.5);
}

//> seesLaterWrites x=3 => [6, 15]
//> sharedState a=2 b=0.5 => [6, 6.5, 3]
//> hoistedAndNested n=3 => 22
//> writesParameter x=10 => 2.5
//> perIteration k=1.5 => 9
//> hiding x=2 => 103
//> capturesThis a=3 b=4 => 7
