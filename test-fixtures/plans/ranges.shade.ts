"use typeshade";

// Each form of header, with ranges that are empty, inclusive, negative and uneven.
export function upTo(first: i32, last: i32, out: array<i32>) {
  for (let i = first; i <= last; i += 3) {
    out[i + 4] = i;
  }
}
//> upTo first=-4 last=2 out=[9, 9, 9, 9, 9, 9, 9] => out=[-4, 9, 9, -1, 9, 9, 2]
//> upTo first=-4 last=1 out=[9, 9, 9, 9] => out=[-4, 9, 9, -1]
//> upTo first=3 last=2 out=[9] => out=[9]

export function down(first: u32, out: array<u32>) {
  for (let i = first; i > 1; i -= 2) {
    out[i] = i * 10;
  }
}
//> down first=5 out=[1, 1, 1, 1, 1, 1] => out=[1, 1, 1, 30, 1, 50]
//> down first=1 out=[] => out=[]

export function until(n: i32, out: array<i32>) {
  for (let i = n - 1; i !== -1; i--) {
    out[i] = n - i;
  }
}
//> until n=3 out=[0, 0, 0, 0] => out=[3, 2, 1, 0]

// The host computes between the loops, and a parameter is its own variable.
export function twice(gain: f32, out: array<f32>): f32 {
  gain *= 2.;
  let offset = 1.;
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = out[i] * gain + offset;
  }
  offset += gain;
  const isLarge = offset > 4.;
  for (let i: u32 = 0; i < out.length; i++) {
    if (i === 1) continue;
    out[i] += isLarge ? offset : 0.;
  }
  return offset;
}
//> twice gain=2 out=[1, 2, 3] => 5 out=[10, 9, 18]

// The range comes from an element, so writes past the end are dropped.
export function firstFew(count: array<u32>, out: array<u32>) {
  const extra = count[1] * 2;
  for (let i: u32 = 0; i < count[0]; i++) {
    out[i] = i + extra;
  }
}
//> firstFew count=[2, 5] out=[7, 7, 7] => out=[10, 11, 7]
//> firstFew count=[900, 0] out=[7, 7, 7] => out=[0, 1, 2]
//> firstFew count=[0, 0] out=[7] => out=[7]

// A length that only the device knows feeds a later loop, a store and the result.
export function packAndMark(xs: array<i32>, kept: array<i32>, marks: array<i32>): u32 {
  for (const x of xs) {
    if (x > 0) kept.push(x);
  }
  const found = kept.length;
  for (let i: u32 = 0; i < found; i++) {
    marks[i + 1] = kept[i] * 2;
  }
  marks[0] = i32(found);
  return found + 100;
}
//> packAndMark xs=[3, -1, 4, 0] kept=[0, 0, 0] marks=[9, 9, 9, 9] => 102 kept=[3, 4, 0] marks=[2, 6, 8, 9]
//> packAndMark xs=[] kept=[5] marks=[9] => 100 kept=[5] marks=[0]

// A closure reaches the arrays themselves, on the host and in the loop.
export function reversed(xs: array<f32>, out: array<f32>) {
  const size = (): u32 => xs.length;
  const fromEnd = (i: u32): f32 => xs[size() - 1 - i];
  const n = size();
  for (let i: u32 = 0; i < n; i++) {
    out[i] = fromEnd(i);
  }
}
//> reversed xs=[1, 2, 3] out=[0, 0, 0] => out=[3, 2, 1]
