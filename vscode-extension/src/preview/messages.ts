// What the Preview panel, its page and the page's worker say to each other.

import type { Preview, Tier, Values } from '../protocol';

export type Size = [number, number];

/** The values of one frame, as `run` takes them. */
export interface Inputs {
  size: Size;
  args: Values;
  constants: Values;
}

export type ToPage =
  /** `key` tells one entry from another. */
  | { type: 'preview'; key: string; preview: Preview }
  /** The last picture stays. */
  | { type: 'problem'; message: string };

export type FromPage = { type: 'ready' } | { type: 'debug'; pixel: Size; inputs: Inputs };

export interface ToWorker {
  preview: Preview;
  inputs: Inputs;
  /** By binding. Only those that the worker does not have yet. */
  images: Record<string, ImageData>;
}

export type FromWorker = { picture: ImageBitmap; tier: Tier } | { problem: string };
