// What one render pass draws, once all its arguments are checked.

import type { BufferArgument, Call, Canvas, Located, OwnArgument } from './call.js';

export const TOPOLOGIES = ['triangle-list', 'triangle-strip', 'line-list', 'line-strip', 'point-list'] as const;
export const COMPARISONS = [
  'never',
  'less',
  'equal',
  'less-equal',
  'greater',
  'not-equal',
  'greater-equal',
  'always',
] as const;

/** The factors of the new colour, and of the one that is there. */
export const BLENDS = {
  alpha: ['src-alpha', 'one-minus-src-alpha'],
  premultiplied: ['one', 'one-minus-src-alpha'],
  add: ['one', 'one'],
  multiply: ['dst', 'zero'],
} as const;

export interface FixedState {
  topology: (typeof TOPOLOGIES)[number];
  cull: 'none' | 'front' | 'back';
  blend?: keyof typeof BLENDS;
  depth?: { compare: (typeof COMPARISONS)[number]; write: boolean };
  /** For a loaded program: these parts of WebGPU's descriptor replace what the others would give. */
  own?: { targets: unknown[]; primitive: object; depthStencil?: object; multisample?: object };
}

export interface VertexBuffer {
  data: BufferArgument | OwnArgument;
  stride: number;
  isPerInstance: boolean;
  attributes: (Located & { offset: number })[];
}

/** One draw. */
export interface Stroke {
  /** With none, one triangle covers the frame. */
  vertex?: Call;
  /** A pass that writes only depth has none. */
  fragment?: Call;
  buffers: VertexBuffer[];
  indices?: BufferArgument | OwnArgument;
  /** Of the indices, or with none, of the vertices. */
  count: number;
  instances: number;
  state: FixedState;
}

export interface Scene {
  canvas: Canvas;
  clear: readonly number[];
  strokes: Stroke[];
}

export function callsOf({ vertex, fragment }: Stroke): Call[] {
  return [vertex, fragment].filter((call) => call !== undefined);
}

/** The call of a full-screen fragment entry. */
export function fullScreen(fragment: Call, canvas: Canvas): Scene {
  const state = { topology: 'triangle-list', cull: 'none' } as const;
  return { canvas, clear: [0, 0, 0], strokes: [{ fragment, buffers: [], count: 3, instances: 1, state }] };
}

export function otherContext({ strokes }: Scene): TypeError {
  const name = strokes[0]?.fragment?.program.plan.name ?? 'draw';
  return new TypeError(`${name}: \`canvas\` already has another kind of context`);
}
