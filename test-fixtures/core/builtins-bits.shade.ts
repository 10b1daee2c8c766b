"use typeshade";

export function unsignedScan(x: u32): array<u32, 6> {
  return [
    countOneBits(x),
    countLeadingZeros(x),
    countTrailingZeros(x),
    firstLeadingBit(x),
    firstTrailingBit(x),
    reverseBits(x),
  ];
}

export function signedScan(x: i32): vec4i {
  return vec4i(countOneBits(x), firstLeadingBit(x), firstTrailingBit(x), reverseBits(x));
}

// With no float form, a bare literal is an i32.
export function literalArgument(): i32 {
  return countOneBits(29);
}

export function fields(word: u32, offset: u32, count: u32): vec2u {
  return vec2u(extractBits(word, offset, count), insertBits(word, 0x15, offset, count));
}

export function signedField(word: i32): i32 {
  return extractBits(word, 4, 4);
}

export function packs(c: vec4): vec4u {
  return vec4u(pack4x8unorm(c), pack4x8snorm(c), pack2x16unorm(c.xy), pack2x16float(c.zw));
}

export function unpacks(word: u32): array<vec4, 2> {
  return [unpack4x8unorm(word), vec4(unpack2x16float(word), unpack2x16snorm(word))];
}

//> unsignedScan x=0 => [0, 32, 32, 4294967295, 4294967295, 0]
//> unsignedScan x=360 => [4, 23, 3, 8, 3, 377487360]
//> unsignedScan x=2147483648 => [1, 0, 31, 31, 31, 1]
//> signedScan x=0 => [0, -1, -1, 0]
//> signedScan x=-1 => [32, -1, 0, -1]
//> signedScan x=-40 => [28, 5, 3, 469762047]
//> signedScan x=1 => [1, 0, 0, -2147483648]
//> literalArgument => 4
//> fields word=2882400018 offset=8 count=8 => [239, 2882344210]
//> fields word=2882400018 offset=28 count=8 => [10, 1540222738]
//> fields word=2882400018 offset=4 count=0 => [0, 2882400018]
//> signedField word=229 => -2
//> signedField word=117 => 7
//> packs c=[0.2, 0.75, 2, -0.25] => [16760627, 3766443801, 3221173043, 3019915264]
//> unpacks word=3221240832 @tolerance=1e-05 => [[0, 0.23529412, 0, 0.7529412], [1, -2, 0.4687643, -0.50001526]]
