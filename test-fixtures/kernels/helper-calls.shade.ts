"use typeshade";

const KNEE: f32 = 2.;
const TAPS: array<f32, 3> = [0.25, 0.5, 0.25];

// A return inside a helper, even from a loop of the helper, is not an exit of the parallel loop.
function lowestBit(word: u32): i32 {
  for (let bit: u32 = 0; bit < 32; bit++) {
    if (((word >> bit) & 1) === 1) {
      return i32(bit);
    }
  }
  return -1;
}

function compress(x: f32): f32 {
  if (x <= KNEE) {
    return x;
  }
  return KNEE + (x - KNEE) * 0.25;
}

function sortPair(@inout lo: f32, @inout hi: f32): void {
  const least = min(lo, hi);
  hi = max(lo, hi);
  lo = least;
}

function halveInPlace(@inout x: f32): void {
  x = x * 0.5;
}

export function lowestBits(words: array<u32>, out: array<i32>) {
  for (let i: u32 = 0; i < words.length; i++) {
    out[i] = lowestBit(words[i]);
  }
}

export function soften(xs: array<f32>, out: array<f32>) {
  for (let i: u32 = 1; i < xs.length - 1; i++) {
    out[i] = compress(xs[i - 1] * TAPS[0] + xs[i] * TAPS[1] + xs[i + 1] * TAPS[2]);
  }
}

// An @inout argument is a write: here to two names of the iteration.
export function spans(a: array<f32>, b: array<f32>, out: array<f32>) {
  for (let i: u32 = 0; i < out.length; i++) {
    let lo = a[i];
    let hi = b[i];
    sortPair(lo, hi);
    out[i] = hi * 8. - lo;
  }
}

// And here to the iteration's own element.
export function halveAll(xs: array<f32>) {
  for (let i: u32 = 0; i < xs.length; i++) {
    halveInPlace(xs[i]);
  }
}

//> lowestBits words=[1, 12, 0, 2147483648] out=[9, 9, 9, 9] => out=[0, 2, -1, 31]
//> soften xs=[0, 1, 2, 8, 16, 0] out=[-1, -1, -1, -1, -1, -1] => out=[-1, 1, 2.3125, 3.625, 4, -1]
//> spans a=[1, 5, -2] b=[3, 2, -2] out=[0, 0, 0] => out=[23, 38, -14]
//> halveAll xs=[1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 33, 35, 37, 39, 41, 43, 45, 47, 49, 51, 53,
//|   55, 57, 59, 61, 63, 65, 67, 69, 71, 73, 75, 77, 79, 81, 83, 85, 87, 89, 91, 93, 95, 97, 99, 101, 103, 105, 107,
//|   109, 111, 113, 115, 117, 119, 121, 123, 125, 127, 129, 131, 133] => xs=[0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5,
//|   8.5, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 15.5, 16.5, 17.5, 18.5, 19.5, 20.5, 21.5, 22.5, 23.5, 24.5, 25.5, 26.5,
//|   27.5, 28.5, 29.5, 30.5, 31.5, 32.5, 33.5, 34.5, 35.5, 36.5, 37.5, 38.5, 39.5, 40.5, 41.5, 42.5, 43.5, 44.5, 45.5,
//|   46.5, 47.5, 48.5, 49.5, 50.5, 51.5, 52.5, 53.5, 54.5, 55.5, 56.5, 57.5, 58.5, 59.5, 60.5, 61.5, 62.5, 63.5, 64.5,
//|   65.5, 66.5]
