// Generated from `crates/typeshade-lsp/src/protocol.rs` by the test `typescript_types`. Do not edit.

import type { Location, Range } from 'vscode-languageclient';

export type FileTiers = { stale: boolean, functions: Array<FunctionTiers>,
/**
 * While `portable` is on for the file: a sentence that says why.
 */
portable?: string, };

export type FunctionTiers = { name: string, kind: 'function' | 'kernel' | 'compute' | 'vertex' | 'fragment', range: Range, runnable: boolean, tiers: Record<'webgpu' | 'webgl2' | 'cpu', { runs: true } | { runs: false; reason: string }>, };

export type GeneratedCode = { text: string, stale: boolean, mappings: Array<Mapping>, };

export type Mapping = { generated: Range, source: Location, };

export type Samples = { args: Record<string, unknown>, constants: Record<string, unknown>,
/**
 * It changes with anything that a run of the shader reads.
 */
fingerprint: string, };
