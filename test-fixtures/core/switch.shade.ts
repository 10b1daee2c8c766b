"use typeshade";

const WILDCARD: i32 = 40;

export function daysIn(month: u32, leap: bool): u32 {
  switch (month) {
    case 4:
    case 6:
    case 9:
    case 11:
      return 30;
    case 2: {
      const extra: u32 = leap ? 1 : 0;
      return 28 + extra;
    }
    default:
      return 31;
  }
}

export function labels(k: i32): i32 {
  let r: i32 = 0;
  switch (k) {
    case -1:
      r = 1;
      break;
    default:
      r = 2;
      break;
    case WILDCARD:
      r = 3;
      break;
    case 2 + 3:
      r = 4;
  }
  return r;
}

export function earlyBreak(k: i32, x: f32): f32 {
  let r = x;
  switch (k) {
    case 0:
      if (x < 0.) {
        break;
      }
      r *= 2.;
      break;
    case 1:
      r = -r;
      break;
  }
  return r + 100.;
}

// `break` leaves the switch and `continue` goes on with the loop.
export function score(rolls: array<u32, 5>): u32 {
  let total: u32 = 0;
  for (let i = 0; i < 5; i++) {
    switch (rolls[i]) {
      case 1:
        continue;
      case 6:
        total += 10;
        break;
      default:
        total += rolls[i];
        break;
    }
    total += 100;
  }
  return total;
}

//> daysIn month=4 leap=false => 30
//> daysIn month=9 leap=false => 30
//> daysIn month=2 leap=true => 29
//> daysIn month=2 leap=false => 28
//> daysIn month=12 leap=true => 31
//> labels k=-1 => 1
//> labels k=40 => 3
//> labels k=5 => 4
//> labels k=6 => 2
//> earlyBreak k=0 x=-3 => 97
//> earlyBreak k=0 x=3 => 106
//> earlyBreak k=1 x=3 => 97
//> earlyBreak k=7 x=3 => 103
//> score rolls=[6, 1, 3, 1, 2] => 315
