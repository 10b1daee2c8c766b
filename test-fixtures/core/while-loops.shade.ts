"use typeshade";

export function gcd(a: u32, b: u32): u32 {
  let x = a;
  let y = b;
  while (y !== 0) {
    const r = x % y;
    x = y;
    y = r;
  }
  return x;
}

export function collatzSteps(start: u32): u32 {
  let n = start;
  let steps: u32 = 0;
  while (n > 1 && steps < 500) {
    steps++;
    if (n % 2 === 0) {
      n /= 2;
      continue;
    }
    n = 3 * n + 1;
  }
  return steps;
}

export function integerRoot(n: u32): u32 {
  let r: u32 = 0;
  while (true) {
    if ((r + 1) * (r + 1) > n) break;
    r++;
  }
  return r;
}

export function digitalRoot(n: u32): u32 {
  let value = n;
  while (value >= 10) {
    let digits: u32 = 0;
    while (value > 0) {
      digits += value % 10;
      value /= 10;
    }
    value = digits;
  }
  return value;
}

//> gcd a=1071 b=462 => 21
//> gcd a=5 b=0 => 5
//> collatzSteps start=1 => 0
//> collatzSteps start=27 => 111
//> integerRoot n=0 => 0
//> integerRoot n=99 => 9
//> integerRoot n=100 => 10
//> digitalRoot n=7 => 7
//> digitalRoot n=4294967295 => 3
