"use typeshade";

// None of these loops is counted, and each means what it means in TypeScript.
export function floatCounter(limit: f32): f32 {
  let area = 0;
  for (let t = 0.25; t < limit; t += 0.5) area += t * t;
  return area;
}

export function isPalindrome(xs: array<i32, 5>): bool {
  for (let i = 0, j = 4; i < j; i++, j--) {
    if (xs[i] !== xs[j]) return false;
  }
  return true;
}

// `continue` still runs the update.
export function bitsSet(word: u32): u32 {
  let count = 0;
  for (let bit = 1; bit <= word && bit < 4096; bit <<= 1) {
    if ((word & bit) === 0) continue;
    count++;
  }
  return count;
}

export function shrinkingBound(n: i32, stride: i32): vec2i {
  let trips = 0;
  for (let i = 0; i < n; i += stride) {
    n--;
    trips++;
  }
  return vec2i(trips, n);
}

export function noCondition(limit: i32): i32 {
  let side = 0;
  for (;; side++) {
    if (side * side > limit) break;
  }
  return side;
}

//> floatCounter limit=2 => 5.25
//> floatCounter limit=0 => 0
//> isPalindrome xs=[1, 2, 3, 2, 1] => true
//> isPalindrome xs=[1, 2, 3, 4, 1] => false
//> bitsSet word=1365 => 6
//> bitsSet word=0 => 0
//> shrinkingBound n=10 stride=2 => [4, 6]
//> noCondition limit=50 => 8
