int ts_div(int a, int b) {
  return a / (b == 0 || (a == int(0x80000000u) && b == -1) ? 1 : b);
}
uint ts_div(uint a, uint b) {
  return a / max(b, 1u);
}

int ts_rem(int a, int b) {
  return b == 0 ? 0 : a - ts_div(a, b) * b;
}
uint ts_rem(uint a, uint b) {
  return a % max(b, 1u);
}

float ts_fmod(float a, float b) {
  return a - b * trunc(a / b);
}

float ts_smoothstep(float low, float high, float x) {
  float t = clamp((x - low) / (high - low), 0.0, 1.0);
  return t * t * (3.0 - 2.0 * t);
}

float ts_ldexp(float x, int exponent) {
  int whole = clamp(exponent, -252, 254);
  int part = whole >> 1;
  return x * intBitsToFloat((part + 127) << 23) * intBitsToFloat((whole - part + 127) << 23);
}

float ts_quantizeToF16(float x) {
  return unpackHalf2x16(packHalf2x16(vec2(x, 0.0))).x;
}

uint ts_countOneBits(uint x) {
  x -= (x >> 1) & 0x55555555u;
  x = (x & 0x33333333u) + ((x >> 2) & 0x33333333u);
  return (((x + (x >> 4)) & 0x0f0f0f0fu) * 0x01010101u) >> 24;
}
int ts_countOneBits(int x) {
  return int(ts_countOneBits(uint(x)));
}

uint ts_reverseBits(uint x) {
  x = ((x >> 1) & 0x55555555u) | ((x & 0x55555555u) << 1);
  x = ((x >> 2) & 0x33333333u) | ((x & 0x33333333u) << 2);
  x = ((x >> 4) & 0x0f0f0f0fu) | ((x & 0x0f0f0f0fu) << 4);
  x = ((x >> 8) & 0x00ff00ffu) | ((x & 0x00ff00ffu) << 8);
  return (x >> 16) | (x << 16);
}
int ts_reverseBits(int x) {
  return int(ts_reverseBits(uint(x)));
}

uint ts_countTrailingZeros(uint x) {
  return ts_countOneBits(~x & (x - 1u));
}
int ts_countTrailingZeros(int x) {
  return int(ts_countTrailingZeros(uint(x)));
}

uint ts_countLeadingZeros(uint x) {
  return ts_countTrailingZeros(ts_reverseBits(x));
}
int ts_countLeadingZeros(int x) {
  return int(ts_countLeadingZeros(uint(x)));
}

uint ts_firstLeadingBit(uint x) {
  return 31u - ts_countLeadingZeros(x);
}
int ts_firstLeadingBit(int x) {
  return 31 - ts_countLeadingZeros(x < 0 ? ~x : x);
}

uint ts_firstTrailingBit(uint x) {
  return x == 0u ? ~0u : ts_countTrailingZeros(x);
}
int ts_firstTrailingBit(int x) {
  return int(ts_firstTrailingBit(uint(x)));
}

uint ts_extractBits(uint x, uint offset, uint count) {
  count = min(count, 32u - min(offset, 32u));
  return count == 0u ? 0u : (x << (32u - offset - count)) >> (32u - count);
}
int ts_extractBits(int x, uint offset, uint count) {
  count = min(count, 32u - min(offset, 32u));
  return count == 0u ? 0 : (x << (32u - offset - count)) >> (32u - count);
}

uint ts_insertBits(uint x, uint bits, uint offset, uint count) {
  count = min(count, 32u - min(offset, 32u));
  if (count == 0u) {
    return x;
  }
  uint mask = (~0u >> (32u - count)) << offset;
  return (x & ~mask) | ((bits << offset) & mask);
}
int ts_insertBits(int x, int bits, uint offset, uint count) {
  return int(ts_insertBits(uint(x), uint(bits), offset, count));
}

uint ts_pack4xU8(uvec4 bytes) {
  uvec4 placed = (bytes & 255u) << uvec4(0u, 8u, 16u, 24u);
  return placed.x | placed.y | placed.z | placed.w;
}

uint ts_pack4xI8(ivec4 bytes) {
  return ts_pack4xU8(uvec4(bytes));
}

uint ts_pack4xU8Clamp(uvec4 v) {
  return ts_pack4xU8(min(v, 255u));
}

uint ts_pack4xI8Clamp(ivec4 v) {
  return ts_pack4xI8(clamp(v, -128, 127));
}

uint ts_pack4x8unorm(vec4 v) {
  return ts_pack4xU8(uvec4(clamp(v, 0.0, 1.0) * 255.0 + 0.5));
}

uint ts_pack4x8snorm(vec4 v) {
  return ts_pack4xI8(ivec4(floor(clamp(v, -1.0, 1.0) * 127.0 + 0.5)));
}

uvec4 ts_unpack4xU8(uint word) {
  return (uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 255u;
}

ivec4 ts_unpack4xI8(uint word) {
  return (ivec4(word) << ivec4(24, 16, 8, 0)) >> 24;
}

vec4 ts_unpack4x8unorm(uint word) {
  return vec4(ts_unpack4xU8(word)) / 255.0;
}

vec4 ts_unpack4x8snorm(uint word) {
  return max(vec4(ts_unpack4xI8(word)) / 127.0, -1.0);
}

uint ts_dot4U8Packed(uint a, uint b) {
  uvec4 products = ts_unpack4xU8(a) * ts_unpack4xU8(b);
  return products.x + products.y + products.z + products.w;
}

int ts_dot4I8Packed(uint a, uint b) {
  ivec4 products = ts_unpack4xI8(a) * ts_unpack4xI8(b);
  return products.x + products.y + products.z + products.w;
}

// The height of the target, so that y counts from the top as in WebGPU. At 0, it counts from the bottom.
uniform float ts_height;

vec4 ts_position() {
  return vec4(gl_FragCoord.x, abs(ts_height - gl_FragCoord.y), gl_FragCoord.zw);
}

float ts_dpdy(float x) {
  return dFdy(x) * (ts_height > 0.0 ? -1.0 : 1.0);
}

// A buffer is a texture of 32-bit words, 2048 to a row.
uint ts_word(highp usampler2D words, uint at) {
  return texelFetch(words, ivec2(at & 2047u, at >> 11), 0).x;
}

// The number of this pixel, in the order of the words.
uint ts_pixel() {
  return uint(gl_FragCoord.y) * 2048u + uint(gl_FragCoord.x);
}
