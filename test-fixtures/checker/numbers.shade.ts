"use typeshade";

const LANES = 3;
const GOLDEN = 2654435769;
let calls = 0;

class Tally {
  seen = 0;
  note(amount: u32): void {
    this.seen += amount;
  }
}

function whole(n: u32): u32 {
  return n;
}

function four() {
  return 4;
}

export function oneConstantInThreeTypes(n: u32, k: i32, x: f32): f32 {
  return f32(n * LANES) + f32(k - LANES) + x / LANES;
}
//> oneConstantInThreeTypes n=2 k=1 x=1.5 => 4.5

export function foldsInDoubles(): f32 {
  let untouched = 9;
  return 1 / 4 + f32(untouched / 2);
}
//> foldsInDoubles => 4.75

export function castsExactly(): u32 {
  return u32(GOLDEN) + u32(7.9);
}
//> castsExactly => 2654435776

export function takesItsDeclaredType(): f32 {
  const side = 9;
  return f32(whole(side)) + f32(side / 2);
}
//> takesItsDeclaredType => 13

export function laterUseDecides(n: u32): u32 {
  let below = 0;
  below -= 1;
  return below - n;
}
//> laterUseDecides n=1 => 4294967294

export function fileSettles(n: u32): u32 {
  const tally = new Tally();
  tally.note(n);
  calls += tally.seen;
  return calls;
}
//> fileSettles n=5 => 5

export function oneResultInTwoTypes(n: u32, x: f32): f32 {
  return f32(n / four()) + x / four();
}
//> oneResultInTwoTypes n=7 x=1 => 1.25

export function countersTruncate(): i32 {
  let total: i32 = 1e2;
  for (let i = 0; i < 6; i += 1.) total += i / 2;
  return total;
}
//> countersTruncate => 106
