"use typeshade";

/** One step of Marsaglia's 32-bit xorshift generator. Zero stays zero. */
export function xorshift32(state: u32): u32 {
  let s = state;
  s ^= s << 13;
  s ^= s >> 17;
  s ^= s << 5;
  return s;
}

/** The "lowbias32" mixer: each bit of `x` affects every bit of the result. */
export function hash32(x: u32): u32 {
  let h = x;
  h ^= h >> 16;
  h *= 0x7feb352d;
  h ^= h >> 15;
  h *= 0x846ca68b;
  h ^= h >> 16;
  return h;
}

/** The top 24 bits of `word`, as a number from 0 up to, but not including, 1. It is exact on every tier. */
export function uniform(word: u32): f32 {
  // A product, because a GPU's division need not be exact.
  return f32(word >> 8) * (1. / 16777216.);
}

/** Sets element `i` to `hash32(seed ^ i)`. */
export function fillWords(out: array<u32>, seed: u32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = hash32(seed ^ i);
  }
}

/** Sets element `i` to `uniform(hash32(seed ^ i))`. */
export function fillUniform(out: array<f32>, seed: u32): void {
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = uniform(hash32(seed ^ i));
  }
}
