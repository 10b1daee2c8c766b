"use typeshade";

export function encodeColour(c: vec4): u32 {
  return pack4x8unorm(c);
}

export function encodeNormal(n: vec3): u32 {
  return pack4x8snorm(vec4(n, 0.));
}

export function decodeSigned(word: u32): vec4 {
  return unpack4x8snorm(word);
}

export function encodePairs(p: vec2): vec3u {
  return vec3u(pack2x16unorm(p), pack2x16snorm(p), pack2x16float(p));
}

export function decodePairs(word: u32): vec4 {
  return vec4(unpack2x16unorm(word), unpack2x16snorm(word));
}

export function decodeHalves(word: u32): vec2 {
  return unpack2x16float(word);
}

export function exponentOf(x: f32): i32 {
  return i32((bitcast<u32>(x) >> 23) & 0xff) - 127;
}

export function flipSigns(v: vec2): vec2 {
  const bits = bitcast<vec2u>(v);
  return bitcast<vec2>(vec2u(bits.x ^ 0x80000000, bits.y ^ 0x80000000));
}

//> encodeColour c=[1, 0, 0.25, 0.75] => 3208642815
//> encodeColour c=[-0.5, 2, 0.125, 1] => 4280352512
//> encodeNormal n=[1, -1, 0.25] => 2130303
//> encodeNormal n=[-3, -0.75, 0.125] => 1089921
//> decodeSigned word=2155839936 @tolerance=1e-06 => [-0.5039370059967041, -1, 1, -1]
//> encodePairs p=[0.25, -0.75] => [16384, 2684428288, 3120575488]
//> encodePairs p=[1.5, 0.125] => [536936447, 268468223, 805322240]
//> decodePairs word=2147500032 @tolerance=1e-06 => [0.2500038146972656, 0.5000076293945312, 0.5000152587890625, -1]
//> decodeHalves word=4227806549 => [0.333251953125, -65504]
//> exponentOf x=1 => 0
//> exponentOf x=-0.15625 => -3
//> exponentOf x=1000000 => 19
//> flipSigns v=[1.5, -8] => [-1.5, 8]
