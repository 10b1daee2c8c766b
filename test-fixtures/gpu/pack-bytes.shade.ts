"use typeshade";

export function unsignedBytes(word: u32): vec4u {
  return unpack4xU8(word);
}

export function signedBytes(word: u32): vec4i {
  return unpack4xI8(word);
}

// Truncated, then clamped.
export function packUnsigned(v: vec4u): vec2u {
  return vec2u(pack4xU8(v), pack4xU8Clamp(v));
}

// A signed pack gives a u32 too.
export function packSigned(v: vec4i): vec2u {
  return vec2u(pack4xI8(v), pack4xI8Clamp(v));
}

export function neuron(weights: u32, activations: u32, bias: i32): i32 {
  return dot4I8Packed(weights, activations) + bias;
}

export function brightness(texel: u32): u32 {
  return dot4U8Packed(texel, 0x001d964d) >> 8;
}

//> unsignedBytes word=2164130175 => [127, 1, 254, 128]
//> signedBytes word=2164130175 => [127, 1, -2, -128]
//> packUnsigned v=[1, 256, 300, 255] => [4281073665, 4294967041]
//> packSigned v=[-1, 200, -200, -128] => [2151205119, 2155905023]
//> neuron weights=2164130175 activations=2130964735 bias=10 => -16395
//> brightness texel=4291358975 => 239
