"use typeshade";

interface Span {
  lo: f32;
  hi: f32;
}

let total: f32 = 0.;

function exchange(@inout a: f32, @inout b: f32): void {
  const t = a;
  a = b;
  b = t;
}

function addTotal(@inout x: f32): void {
  x += total;
}

function literal(): void {
  let y = 1.;
  exchange(2., y); //: error reference
}

function constant(): void {
  const x = 1.;
  let y = 2.;
  exchange(x, y); //: error reference
}

function valueParameter(x: f32): void {
  let y = 2.;
  exchange(x, y); //: error reference
}

function component(): void {
  let v = vec2(1., 2.);
  let y = 2.;
  exchange(v.x, y); //: error reference
}

function sameVariable(): void {
  let x = 1.;
  exchange(x, x); //: error reference-alias
}

function sameRoot(): void {
  let s: Span = { lo: 1., hi: 0. };
  exchange(s.lo, s.hi); //: error reference-alias
}

function alsoByName(): void {
  addTotal(total); //: error reference-alias
}

function withDefault(@inout x: f32 = 1.): void {} //: error reference

function readsFirst(@out x: f32): void {
  x = x * 2.; //: error unassigned-read
}

function notAlways(c: bool, @out x: f32): void { if (c) { x = 1.; } } //: error unassigned-read
