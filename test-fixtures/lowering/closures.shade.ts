"use typeshade";

function twice(f: (x: f32) => f32, x: f32): f32 {
  return f(f(x));
}

function fourTimes(f: (x: f32) => f32, x: f32): f32 {
  return twice((y) => twice(f, y), x);
}

function both(f: () => void, g: () => void): void {
  f();
  g();
  f();
}

function halve(x: f32): f32 {
  return x * 0.5;
}

export function handedOn(step: f32): vec3 {
  const add = (x: f32): f32 => x + step;
  return vec3(fourTimes(add, 0.), fourTimes(halve, 32.), fourTimes((x) => fourTimes(add, x), 0.));
}
//> handedOn step=1.5 => [6, 2, 24]

// Two arguments capture one variable.
export function oneVariable(): i32 {
  let n: i32 = 1;
  both(() => { n += 1; }, () => { n *= 10; });
  return n;
}
//> oneVariable => 21

// A capture is read after the arguments have run.
export function capturesAreCurrent(): i32 {
  let n: i32 = 1;
  const bump = (): i32 => {
    n += 10;
    return 100;
  };
  const plus = (k: i32): i32 => k + n;
  return plus(bump());
}
//> capturesAreCurrent => 111

export function declaredBelow(x: f32): f32 {
  const scaled = (): f32 => x * gain;
  const gain = x + 1.;
  return scaled();
}
//> declaredBelow x=2 => 6

let calls: i32 = 0;

function next(): i32 {
  calls += 1;
  return calls;
}

function offer(f: (a: i32, b: i32) => void): void {
  f(next(), next());
}

// An argument that the arrow does not take is still evaluated, after the one that it takes.
export function droppedArgument(): vec2i {
  let seen: i32 = 0;
  offer((a) => { seen = a; });
  return vec2i(seen, calls);
}
//> droppedArgument => [1, 2]

function orMinusOne(f: (x: f32) => f32 | undefined, x: f32): f32 {
  return f(x) ?? -1.;
}

export function resultBecomesOptional(x: f32): vec2 {
  return vec2(orMinusOne(halve, x), orMinusOne((y) => y > 5. ? y : undefined, x));
}
//> resultBecomesOptional x=4 => [2, -1]

export function localDefaults(x: f32): f32 {
  function shifted(by: f32 = 2., extra?: f32): f32 {
    return x + by + (extra ?? 0.);
  }
  return shifted() + shifted(10.) + shifted(0., 100.);
}
//> localDefaults x=1 => 115

function largest<T>(a: T, b: T): T {
  const isLarger = (): bool => a > b;
  return isLarger() ? a : b;
}

export function inGeneric(): vec2 {
  return vec2(largest<f32>(1.5, 0.5), f32(largest<u32>(2, 7)));
}
//> inGeneric => [1.5, 7]

function counted(k: i32 = next(), j: i32 = next() * 10): i32 {
  return k + j;
}

export function defaultsRunAtEachCall(): i32 {
  return counted() + counted(100);
}
//> defaultsRunAtEachCall => 151

export function hostDefault(x: f32, gain: f32 = halve(3.)): f32 {
  return x * gain;
}
//> hostDefault x=2 => 3
