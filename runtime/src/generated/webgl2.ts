// Generated from `crates/typeshade-codegen/src/webgl2/format.rs` by the test `typescript_types`. Do not edit.

export type Binding = {
/**
 * As in the text.
 */
name: string,
/**
 * In a plan: the position of its resource among those of the dispatch.
 */
resource?: number, } & ({ "kind": "block", block: string, } | { "kind": "words", words: string, written?: number, } | { "kind": "workgroup", words: number, written: number, } | { "kind": "texture" } | { "kind": "sampler", textures: Array<string>, });

export type Fold = {
/**
 * Draws the slots.
 */
slots: Shader,
/**
 * Reads `ts_slots`, and draws blocks of `ts_half` slots. One operation a draw leaves a driver nothing to regroup.
 */
halve: Shader,
/**
 * Reads `ts_slots`, and keeps the one slot that is left of each block.
 */
totals: Redraw,
/**
 * The words of one slot.
 */
words: number, };

export type Invocations = { shader: Shader,
/**
 * The invocations of one workgroup.
 */
size: number,
/**
 * The overrides whose defaults shaped the shader, so that a call cannot change them.
 */
fixed: Array<string>,
/**
 * At most 4, or a multiple of 4.
 */
layers: number, logEntries: number, requests: Array<Request>, };

export type Override = { name: string, macro: string, };

export type Pass = { fold?: Fold, map?: Redraw, invocations?: Invocations,
/**
 * A stage of what is drawn to a canvas. That of a vertex entry is a vertex shader.
 */
frame?: Shader, };

export type Redraw = {
/**
 * Draws every word anew.
 */
shader: Shader,
/**
 * The position of the buffer among the shader's bindings.
 */
target: number, };

export type Request = { "kind": "barrier" } | { "kind": "flush" } | { "kind": "atomic", function: string, memory: number, isSigned: boolean, };

export type Shader = { source: string, bindings: Array<Binding>, overrides: Array<Override>, };
