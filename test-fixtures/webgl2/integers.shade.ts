"use typeshade";

// What GLSL ES 3.00 leaves undefined, or lacks. Each answer is WGSL's.

export function quotients(a: array<i32>, b: array<i32>, out: array<i32>) { //: tiers +webgl2
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = a[i] / b[i];
  }
}
//> quotients a=[7, -7, 7, -2147483648] b=[-2, 2, 0, -1] out=[0, 0, 0, 0] => out=[-3, -3, 7, -2147483648]

export function remainders(a: array<i32>, b: array<i32>, out: array<i32>) { //: tiers +webgl2
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = a[i];
    out[i] %= b[i];
  }
}
//> remainders a=[7, -7, 7, -2147483648] b=[-2, 2, 0, -1] out=[9, 9, 9, 9] => out=[1, -1, 0, 0]

export function saturated(xs: array<f32>, out: array<i32>) { //: tiers +webgl2
  for (let i: u32 = 0; i < out.length; i++) {
    out[i] = i32(xs[i]);
  }
}
//> saturated xs=[-1.9, 3e9, -3e9] out=[0, 0, 0] => out=[-1, 2147483520, -2147483648]

declare const x: uniform<vec4u>;
declare const words: storage<array<u32>, "read_write">;

@compute([1])
export function bits() { //: tiers +webgl2
  words[0] = countOneBits(x.x);
  words[1] = reverseBits(x.x);
  words[2] = countLeadingZeros(x.x) * 100 + countLeadingZeros(x.y);
  words[3] = countTrailingZeros(x.x) * 100 + countTrailingZeros(x.y);
  words[4] = firstLeadingBit(x.x);
  words[5] = firstTrailingBit(x.y);
  words[6] = u32(firstLeadingBit(-i32(x.x)));
  words[7] = extractBits(x.x, 5, 40);
  words[8] = u32(extractBits(i32(x.x), 4, 4));
  words[9] = insertBits(x.x, x.w, 30, 8);
  words[10] = x.x << x.z;
  words[11] = dot(x / vec4u(7, x.y, 3, 2), x % x.yyzw + 1);
  words[12] = pack4x8unorm(unpack4x8unorm(x.x));
  words[13] = pack4x8snorm(unpack4x8snorm(x.x).yxzw);
  words[14] = u32(ldexp(3., i32(x.w)) + round(f32(x.w) - 0.5) + f32(x.z) % -5.);
  words[15] = select(x, vec4u(1), x > vec4u(40)).x + select(x, vec4u(1), x.y === 1).z;
}
//> bits x=[240, 0, 33, 3] words=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
//|   => words=[4, 251658240, 2432, 432, 7, 4294967295, 7, 7, 4294967295, 3221225712, 480, 46, 240, 61440, 29, 34]

@compute([2])
export function bytes(@builtin("local_invocation_index") lane: u32) { //: tiers +webgl2
  const signed = unpack4xI8(words[lane]);
  words[lane] = pack4xI8Clamp(signed * 2) + pack4xU8Clamp(unpack4xU8(x.x) * 2) + dot4U8Packed(x.z, x.w);
  words[lane + 2] = u32(dot4I8Packed(x.x, pack4xI8(signed)));
}
//> bytes x=[240, 0, 33, 3] words=[256, 129, 0, 0] => words=[866, 482, 0, 2032]
