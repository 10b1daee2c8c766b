"use typeshade";

// A function that writes into an object changes the caller's. A number or a vector is its own copy.
class Tank {
  level: f32 = 8;
  pours: u32 = 0;

  pourInto(other: Tank, share: f32): void {
    const moved = this.level * share;
    this.level -= moved;
    topUp(other, moved);
  }
}

function topUp(tank: Tank, amount: f32): f32 {
  tank.level += amount;
  tank.pours++;
  return tank.level;
}

function topUpTwice(tank: Tank, amount: f32): void {
  topUp(tank, amount);
  amount *= 2;
  topUp(tank, amount);
}

// The first write reaches the caller, and the second does not.
function drainThenForget(tank: Tank): f32 {
  tank.level = 1;
  tank = new Tank();
  tank.level += 100;
  return tank.level;
}

function rotate<T>(xs: array<T, 3>): void {
  const first = xs[0];
  xs[0] = xs[1];
  xs[1] = xs[2];
  xs[2] = first;
}

export function handedOn(amount: f32): vec3 {
  const tank = new Tank();
  topUpTwice(tank, amount);
  return vec3(tank.level, f32(tank.pours), amount);
}

export function onElement(i: u32): vec2 {
  const tanks: array<Tank, 2> = [new Tank(), new Tank()];
  topUp(tanks[i], 0.5);
  return vec2(tanks[0].level, tanks[1].level);
}

export function methodArgument(share: f32): vec2 {
  const high = new Tank();
  const low = new Tank();
  high.pourInto(low, share);
  return vec2(high.level, low.level);
}

export function rebound(): vec2 {
  const tank = new Tank();
  return vec2(drainThenForget(tank), tank.level);
}

export function onTemporary(amount: f32): f32 {
  return topUp(new Tank(), amount);
}

export function rotated(k: i32): array<i32, 3> {
  const xs: array<i32, 3> = [k, 20, 30];
  rotate(xs);
  return xs;
}

//> handedOn amount=1.5 => [12.5, 2, 1.5]
//> onElement i=0 => [8.5, 8]
//> onElement i=1 => [8, 8.5]
//> methodArgument share=0.25 => [6, 10]
//> rebound => [108, 1]
//> onTemporary amount=2 => 10
//> rotated k=-7 => [20, 30, -7]
