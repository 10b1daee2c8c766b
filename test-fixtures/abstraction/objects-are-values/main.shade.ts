"use typeshade";

// With `objects = "values"`, unlike TypeScript, a second name for an object is a copy of it.
class Tally {
  n: f32 = 0.;
  add(v: f32): void {
    this.n += v;
  }
}

class Ledger {
  constructor(public tally: Tally) {}
}

export function copyThenWriteCopy(v: f32): vec2 {
  const a = new Tally();
  a.add(1.);
  let b = a;
  b.add(v);
  return vec2(a.n, b.n);
}

export function snapshot(v: f32): vec2 {
  const live = new Tally();
  live.add(2.);
  const before = live;
  live.add(v);
  return vec2(before.n, live.n);
}

export function storedInField(v: f32): vec2 {
  const t = new Tally();
  const book = new Ledger(t);
  book.tally.add(v);
  t.add(1.);
  return vec2(t.n, book.tally.n);
}

export function elementCopy(v: f32): vec3 {
  let ts = array<Tally, 2>(new Tally(), new Tally());
  let first = ts[0];
  first.add(v);
  ts[1] = first;
  first.add(v);
  return vec3(ts[0].n, ts[1].n, first.n);
}

export function arrayCopy(v: f32): vec2 {
  const xs: array<f32, 2> = [1., 2.];
  let ys = xs;
  ys[0] = v;
  return vec2(xs[0], ys[0]);
}

//> copyThenWriteCopy v=10 => [1, 11]
//> snapshot v=10 => [2, 12]
//> storedInField v=10 => [1, 10]
//> elementCopy v=10 => [0, 10, 20]
//> arrayCopy v=10 => [1, 10]
