"use typeshade";

// A parameter that is written whole is a local copy, and then its parts may be written too.
interface Range {
  lo: f32;
  hi: f32;
}

function digitCount(n: u32): u32 {
  let count: u32 = 1;
  while (n >= 10) {
    n /= 10;
    count++;
  }
  return count;
}

function foldUp(p: vec2): vec2 {
  p = abs(p);
  p.y += 1.;
  return p;
}

function ordered(r: Range): Range {
  r = { lo: min(r.lo, r.hi), hi: max(r.lo, r.hi) };
  r.hi += 0.5;
  return r;
}

export function callerKeepsScalar(n: u32): vec2u {
  let mine = n;
  const count = digitCount(mine);
  return vec2u(count, mine);
}

export function callerKeepsVector(p: vec2): vec4 {
  let mine = p;
  return vec4(foldUp(mine), mine);
}

export function callerKeepsStruct(r: Range): array<Range, 2> {
  let mine = r;
  return [ordered(mine), mine];
}

export function nextIndex(i: i32, i_1: i32): i32 {
  i++;
  return i * 100 + i_1;
}

//> callerKeepsScalar n=90210 => [5, 90210]
//> callerKeepsVector p=[-2, -3] => [2, 4, -2, -3]
//> callerKeepsStruct r={"lo": 5, "hi": 1} => [{"lo": 1, "hi": 5.5}, {"lo": 5, "hi": 1}]
//> callerKeepsStruct r={"lo": 1, "hi": 5} => [{"lo": 1, "hi": 5.5}, {"lo": 1, "hi": 5}]
//> nextIndex i=4 i_1=7 => 507
