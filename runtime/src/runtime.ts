// `typeshade/runtime`: what a host imports.

import type { BufferOf, u32 } from './elements.js';
import type { Resident } from './resident.js';

export { array, wrap, zeros } from './buffer.js';
export type { Buffer } from './buffer.js';
export { configure, createDevice, gpuDevice, resident, texture } from './device.js';
export type { Device, DeviceInfo, DeviceUse } from './device.js';
export { draw } from './drawing.js';
export type { Attribute, DrawOptions, Drawing } from './drawing.js';
export type { Accessor, BufferOf, UniformOf, f32, f64, i32, u32, vec2, vec3, vec4 } from './elements.js';
export type { FuseGroup, FuseOptions, FuseReport, FuseScope } from './fuse.js';
export { uniform } from './uniform.js';
export type { Uniform } from './uniform.js';
export type { TexelFormat } from './formats.js';
export type { DeviceOptions } from './options.js';
export type { Resident, Texture, TextureOptions } from './resident.js';
export { createRuntime, runtime } from './programs/runtime.js';
export type { Runtime, RuntimeOptions } from './programs/runtime.js';
export type { Frame, Geometry, PassTargets, RenderPass } from './programs/frame.js';
export type { ComputePipeline, Program, RenderPipeline, RenderState } from './programs/program.js';
export type { RenderTexture } from './programs/texture.js';
export { shaderOf } from './shaders.js';
export type { FragmentEntry, Manifest, Shader, VertexEntry } from './shaders.js';
export type { TierName } from './tier.js';

/** How many workgroups to dispatch. `indirect` holds three counts, from its element `offset`. */
export type Workgroups =
  number | readonly [number, number?, number?] | { indirect: Resident<Uint32Array> | BufferOf<u32>; offset?: number };

/** An array that a call appends to. Element `offset` of `length` holds how much of it is in use. */
export interface Appended<A> {
  array: A;
  length: Resident<Uint32Array> | BufferOf<u32>;
  offset?: number;
}

export interface Sampler {
  /** `'linear'` by default. */
  filter?: 'nearest' | 'linear';
  /** `'clamp'` by default. */
  address?: 'clamp' | 'repeat' | 'mirror';
}

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type Image = TexImageSource;
