// Generated from `crates/typeshade-lsp/src/protocol.rs` by the test `typescript_types`. Do not edit.

import type { Location, Range } from 'vscode-languageclient';

export type Binding = { name: string, kind: 'uniform' | 'storage' | 'texture' | 'sampler',
/**
 * As `run` takes it. A texture has none.
 */
value: unknown,
/**
 * For storage that a host gives as a typed array.
 */
packed: 'i32' | 'u32' | 'f32' | 'f64' | null, };

export type Control = {
/**
 * The name of the binding or the override, and then those of the fields.
 */
path: Array<string>, scalar: 'bool' | 'i32' | 'u32' | 'f32' | 'f64',
/**
 * One for each component.
 */
value: Array<number>, isOverride: boolean,
/**
 * Whether its name is one that the editor fills.
 */
isFilled: boolean, };

export type FileTiers = { stale: boolean, functions: Array<FunctionTiers>,
/**
 * While `portable` is on for the file: a sentence that says why.
 */
portable?: string, };

export type FunctionTiers = { name: string, kind: 'function' | 'kernel' | 'compute' | 'vertex' | 'fragment', range: Range, runnable: boolean, tiers: Record<'webgpu' | 'webgl2' | 'cpu', { runs: true } | { runs: false; reason: string }>, };

export type GeneratedCode = { text: string, stale: boolean, mappings: Array<Mapping>, };

export type Mapping = { generated: Range, source: Location, };

export type Preview = {
/**
 * As `build --target js` gives it. It exports `fragment`, and `vertex` if the picture has one of its own.
 */
module: string, vertices: number, topology: 'triangle-list' | 'triangle-strip', bindings: Array<Binding>, controls: Array<Control>, };

export type Samples = { args: Record<string, unknown>, constants: Record<string, unknown>,
/**
 * It changes with anything that a run of the shader reads.
 */
fingerprint: string, };
