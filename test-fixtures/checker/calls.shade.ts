"use typeshade";

class Pair<T> {
  constructor(public first: T, public second: T) {}
}

function larger<T>(a: T, b: T): T {
  return a > b ? a : b;
}

function squared<T>(x: T) {
  return x * x;
}

function twice<T>(f: (x: T) => T, x: T): T {
  return f(f(x));
}

export function openTypeArgument(n: u32): u32 {
  return larger(2, 7) / n + squared(n);
}
//> openTypeArgument n=2 => 7

export function callbackTakesTheLaterType(x: f32): f32 {
  return twice((y) => y * 3, x);
}
//> callbackTakesTheLaterType x=2 => 18

export function bareNew(x: f32): f32 {
  const pair = new Pair(x, 4);
  return pair.first / pair.second;
}
//> bareNew x=1 => 0.25

export function openAccumulator(n: u32): u32 {
  const parts = array<u32, 3>(n, 2, 3);
  return parts.reduce((total, part) => total + part, 0) / 2;
}
//> openAccumulator n=2 => 3

export function capturesFromBelow(x: f32): f32 {
  function scaled(y: f32) {
    return y * factor;
  }
  let factor = x;
  const before = scaled(1.);
  factor += 1.;
  return before + scaled(1.);
}
//> capturesFromBelow x=2 => 5
