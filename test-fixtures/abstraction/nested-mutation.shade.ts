"use typeshade";

// Changing a part of `this` changes `this`, at any depth and in any declaration order.
class Train {
  front: Wagon = new Wagon();
  rear: Wagon = new Wagon();

  load(axle: i32, kg: f32): f32 {
    this.spread(axle, kg);
    return this.front.total() + this.rear.total();
  }

  spread(axle: i32, kg: f32): void {
    this.front.press(axle, kg * 0.75);
    this.rear.press(1 - axle, kg * 0.25);
  }
}

class Wagon {
  axles: array<Axle, 2>;

  press(i: i32, kg: f32): void {
    this.axles[i].press(kg);
  }

  total(): f32 {
    return this.axles[0].kg + this.axles[1].kg;
  }
}

class Axle {
  kg: f32;
  presses: u32;

  press(kg: f32): void {
    this.kg += kg;
    this.presses++;
  }
}

let depot: Axle;

export function loadTwice(a: f32, b: f32): vec4 {
  const t = new Train();
  t.load(0, a);
  const total = t.load(1, b);
  return vec4(total, t.front.axles[0].kg, t.rear.axles[0].kg, f32(t.rear.axles[1].presses));
}

export function throughPath(i: i32): vec2 {
  let t = new Train();
  t.rear.axles[i].press(3.);
  t.rear.press(1, 4.);
  return vec2(t.rear.axles[0].kg, t.rear.axles[1].kg);
}

// One method, on a module variable and on a local. Each call starts from a zero `depot`.
export function twoSpaces(kg: f32): vec3 {
  const spare = new Axle();
  depot.press(kg);
  spare.press(1.);
  depot.press(spare.kg);
  return vec3(depot.kg, f32(depot.presses), spare.kg);
}

//> loadTwice a=8 b=20 => [28, 6, 5, 1]
//> throughPath i=0 => [3, 4]
//> throughPath i=1 => [0, 7]
//> twoSpaces kg=5 => [6, 2, 1]
//> twoSpaces kg=2 => [3, 2, 1]
