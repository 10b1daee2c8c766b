"use typeshade";

// A method that changes its object runs in source order, and only on the paths that reach it.
class Tickets {
  last: i32 = 0;
  take(): i32 {
    this.last += 1;
    return this.last;
  }
}

export function leftToRight(): vec3i {
  const t = new Tickets();
  return vec3i(t.take(), t.take() * 10, t.take() * 100);
}

export function operands(): i32 {
  let t = new Tickets();
  return t.take() - t.take() * 10;
}

// The first `t.last` is read before the call, the second after it.
export function readAroundCall(start: i32): i32 {
  const t = new Tickets();
  t.last = start;
  return t.last * 10000 + t.take() * 100 + t.last;
}

export function oneArm(hurry: bool): vec2i {
  const t = new Tickets();
  const got = hurry ? t.take() : t.take() + t.take();
  return vec2i(got, t.last);
}

export function shortCircuit(a: bool, b: bool): vec2i {
  const t = new Tickets();
  const both = a && t.take() > 0;
  const either = b || t.take() > 5;
  let bits: i32 = 0;
  if (both) {
    bits += 1;
  }
  if (either) {
    bits += 2;
  }
  return vec2i(bits, t.last);
}

// The result is dropped or unread, and the write stays.
export function droppedResults(): i32 {
  const t = new Tickets();
  t.take();
  const unread = t.take();
  return t.last;
}

export function inLoopCondition(limit: i32): vec2i {
  const t = new Tickets();
  let trips: i32 = 0;
  while (t.take() < limit) {
    trips += 1;
  }
  return vec2i(trips, t.last);
}

//> leftToRight => [1, 20, 300]
//> operands => -19
//> readAroundCall start=7 => 70808
//> oneArm hurry=true => [1, 1]
//> oneArm hurry=false => [3, 2]
//> shortCircuit a=false b=true => [2, 0]
//> shortCircuit a=true b=true => [3, 1]
//> shortCircuit a=true b=false => [1, 2]
//> shortCircuit a=false b=false => [0, 1]
//> droppedResults => 2
//> inLoopCondition limit=5 => [4, 5]
//> inLoopCondition limit=0 => [0, 1]
