// The server's own requests and commands, as docs/lsp.md describes them.

import type { Location } from 'vscode-languageclient';
import type { FileTiers, GeneratedCode, Preview, Samples } from './generated/protocol';

export type * from './generated/protocol';

export type Target = 'wgsl' | 'glsl' | 'reflect';

export const TIERS = ['webgpu', 'webgl2', 'cpu'] as const;
export type Tier = (typeof TIERS)[number];
export const TIER_TITLES: Record<Tier, string> = { webgpu: 'WebGPU', webgl2: 'WebGL2', cpu: 'CPU' };

export type Values = Record<string, unknown>;

export interface Requests {
  generatedCode: { params: { target: Target }; result: GeneratedCode };
  tiers: { params: object; result: FileTiers };
  preview: { params: { export: string }; result: Preview };
  sampleArguments: { params: { export: string }; result: Samples };
}

export interface Call {
  args: Values;
  workgroups?: number[];
  constants?: Values;
}

export interface Outcome {
  tier: Tier;
  adapter: string | null;
  dispatches: number;
  result: unknown;
  written: Values;
  pushed?: Record<string, number>;
  times: { totalMs: number; gpuMs: number | null };
  passedOver?: { tier: Tier; reason: string }[];
  faults?: { rule: string; file: string; line: number; message: string }[];
  console?: { method: string; args: unknown[] }[];
}

export interface Comparison extends Outcome {
  cpu?: Outcome;
  difference?: string | null;
  withinRounding?: boolean;
}

export interface Commands {
  build: {
    argument: { uri?: string; target: string; outDir: string; outDirs: Record<string, string> };
    result: { written: string[]; errors: { location: Location | null; message: string }[]; skipped: string[] };
  };
  run: { argument: Call & { uri: string; export: string; compare: true }; result: Comparison };
}
