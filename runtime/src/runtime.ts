// `typeshade/runtime`: what a host imports.

import type { Resident } from './resident.js';

export { configure, createDevice, resident } from './device.js';
export type { Device, FuseGroup, FuseOptions, FuseReport, FuseScope } from './device.js';
export type { TexelFormat } from './formats.js';
export type { DeviceOptions } from './options.js';
export type { Resident, Texture, TextureOptions } from './resident.js';
export type { TierName } from './tier.js';

/** How many workgroups to dispatch. `indirect` holds three counts, from its element `offset`. */
export type Workgroups =
  number | readonly [number, number?, number?] | { indirect: Resident<Uint32Array>; offset?: number };

/** An array that a call appends to. Element `offset` of `length` holds how much of it is in use. */
export interface Appended<A> {
  array: A;
  length: Resident<Uint32Array>;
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
