// The scalar operations that JavaScript lacks, or defines otherwise than WGSL. The caller rounds or wraps a result.

const f32 = Math.fround;

export const divide = (a: number, b: number): number => (b === 0 ? a : a / b);
export const min = (a: number, b: number): number => (b < a || Number.isNaN(a) ? b : a);
export const max = (a: number, b: number): number => (a < b || Number.isNaN(a) ? b : a);
export const fract = (x: number): number => x - Math.floor(x);
export const pow = (x: number, y: number): number => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);
export const ldexp = (x: number, exponent: number): number => x * 2 ** Math.min(Math.max(exponent, -500), 500);

/** A tie goes to the even number. */
export function round(x: number): number {
  const up = Math.round(x);
  return up - x === 0.5 && up % 2 !== 0 ? up - 1 : up;
}

/** The limits are the largest integers of each type that an `f32` holds. */
export const toI32 = (x: number): number => Math.min(Math.max(x, -2_147_483_648), 2_147_483_520) | 0;
export const toU32 = (x: number): number => Math.min(Math.max(x, 0), 4_294_967_040) >>> 0;

const floats = new Float32Array(1);
const words = new Uint32Array(floats.buffer);

export function floatBits(x: number): number {
  floats[0] = x;
  return words[0];
}

export function bitsFloat(bits: number): number {
  words[0] = bits;
  return floats[0];
}

export function countOneBits(x: number): number {
  let count = 0;
  for (let rest = x | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}

export function reverseBits(x: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((x >>> bit) & 1);
  return reversed;
}

export const firstLeadingBit = (x: number): number => 31 - Math.clz32(x < 0 ? ~x : x);
export const firstTrailingBit = (x: number): number => 31 - Math.clz32(x & -x);
export const countTrailingZeros = (x: number): number => (x === 0 ? 32 : firstTrailingBit(x));

export function extractBits(x: number, offset: number, count: number, isSigned: boolean): number {
  const spare = 32 - Math.min(count, 32 - Math.min(offset, 32));
  if (spare === 32) return 0;
  const top = x << (spare - offset);
  return isSigned ? top >> spare : top >>> spare;
}

export function insertBits(x: number, bits: number, offset: number, count: number): number {
  const mask = extractBits(-1, offset, count, false) << offset;
  return (x & ~mask) | ((bits << offset) & mask);
}

/** The bits of the nearest 16-bit float. */
export function toHalf(x: number): number {
  if (Number.isNaN(x)) return 0x7e00;
  const sign = x < 0 || Object.is(x, -0) ? 0x8000 : 0;
  const exponent = Math.max(((floatBits(x) >>> 23) & 0xff) - 127, -14);
  return sign | Math.min((exponent + 14) * 1024 + round(Math.abs(x) * 2 ** (10 - exponent)), 0x7c00);
}

export function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >>> 10) & 31, bits & 1023];
  const finite = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return (bits & 0x8000 ? -1 : 1) * (exponent < 31 ? finite : fraction === 0 ? Infinity : NaN);
}

export const quantizeToF16 = (x: number): number => fromHalf(toHalf(x));

function pack(vector: number[], encode: (x: number) => number): number {
  const count = 32 / vector.length;
  return vector.reduce((word, x, lane) => insertBits(word, encode(x), lane * count, count), 0) >>> 0;
}

function unpack(word: number, width: number, isSigned: boolean): number[] {
  return Array.from({ length: width }, (_, lane) => extractBits(word, (lane * 32) / width, 32 / width, isSigned));
}

const clamp = (x: number, low: number, high: number): number => min(max(x, low), high);
const normalized = (least: number, scale: number) => (x: number) => Math.floor(f32(clamp(x, least, 1) * scale) + 0.5);
const fraction = (scale: number) => (x: number) => Math.max(f32(x / scale), -1);
const dot = (a: number[], b: number[]): number => a.reduce((sum, x, lane) => sum + x * b[lane], 0);

export const pack4x8unorm = (v: number[]): number => pack(v, normalized(0, 255));
export const pack4x8snorm = (v: number[]): number => pack(v, normalized(-1, 127));
export const pack2x16unorm = (v: number[]): number => pack(v, normalized(0, 65_535));
export const pack2x16snorm = (v: number[]): number => pack(v, normalized(-1, 32_767));
export const pack2x16float = (v: number[]): number => pack(v, toHalf);
export const pack4xU8 = (v: number[]): number => pack(v, Number);
export const pack4xI8 = pack4xU8;
export const pack4xU8Clamp = (v: number[]): number => pack(v, (x) => min(x, 255));
export const pack4xI8Clamp = (v: number[]): number => pack(v, (x) => clamp(x, -128, 127));
export const unpack4xU8 = (word: number): number[] => unpack(word, 4, false);
export const unpack4xI8 = (word: number): number[] => unpack(word, 4, true);
export const unpack4x8unorm = (word: number): number[] => unpack4xU8(word).map(fraction(255));
export const unpack4x8snorm = (word: number): number[] => unpack4xI8(word).map(fraction(127));
export const unpack2x16unorm = (word: number): number[] => unpack(word, 2, false).map(fraction(65_535));
export const unpack2x16snorm = (word: number): number[] => unpack(word, 2, true).map(fraction(32_767));
export const unpack2x16float = (word: number): number[] => unpack(word, 2, false).map(fromHalf);
export const dot4U8Packed = (a: number, b: number): number => dot(unpack4xU8(a), unpack4xU8(b));
export const dot4I8Packed = (a: number, b: number): number => dot(unpack4xI8(a), unpack4xI8(b));
