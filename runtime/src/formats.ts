// The texel formats of storage textures.

const BYTES = { channels: 4, array: Uint8Array };
const SIGNED_BYTES = { channels: 4, array: Int8Array };

/** With `scale` the format is normalized. */
export const FORMATS = {
  rgba8unorm: { ...BYTES, scale: 255 },
  bgra8unorm: { ...BYTES, scale: 255 },
  rgba8snorm: { ...SIGNED_BYTES, scale: 127 },
  rgba8uint: BYTES,
  rgba8sint: SIGNED_BYTES,
  rgba16uint: { channels: 4, array: Uint16Array },
  rgba16sint: { channels: 4, array: Int16Array },
  rgba16float: { channels: 4, array: Uint16Array },
  r32uint: { channels: 1, array: Uint32Array },
  r32sint: { channels: 1, array: Int32Array },
  r32float: { channels: 1, array: Float32Array },
  rg32uint: { channels: 2, array: Uint32Array },
  rg32sint: { channels: 2, array: Int32Array },
  rg32float: { channels: 2, array: Float32Array },
  rgba32uint: { channels: 4, array: Uint32Array },
  rgba32sint: { channels: 4, array: Int32Array },
  rgba32float: { channels: 4, array: Float32Array },
};

export type TexelFormat = keyof typeof FORMATS;

/** The channels of a texture, as its format stores them. */
export type Texels<F extends TexelFormat = TexelFormat> = (typeof FORMATS)[F]['array']['prototype'];

/** For a format whose channels all have the bits that its name says, as `rgba16float` and `depth32float` do. */
export function texelSize(format: string): number {
  const [, channels, bits] = /^(rgba|bgra|rg|r|depth)(8|16|32)[a-z-]+$/.exec(format) ?? [];
  if (!bits) throw new TypeError(`the texels of ${format} cannot be read`);
  return ((channels === 'depth' ? 1 : channels.length) * Number(bits)) / 8;
}

export function texelsIn(format: string, bytes: Uint8Array): Texels {
  const { array } = FORMATS[format as TexelFormat];
  return new array(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / array.BYTES_PER_ELEMENT);
}
