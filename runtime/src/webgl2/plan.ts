// The passes of a WebGL2 plan, as `crates/typeshade-codegen/src/webgl2/format.rs` defines and explains them.

export interface Pass {
  fold?: Fold;
  map?: Redraw;
  invocations?: Invocations;
  frame?: Shader;
}

export interface Redraw {
  shader: Shader;
  target: number;
}

export interface Fold {
  slots: Shader;
  halve: Shader;
  totals: Redraw;
  words: number;
}

export interface Invocations {
  shader: Shader;
  size: number;
  fixed: string[];
  layers: number;
  logEntries: number;
  requests: Request[];
}

export type Request = { kind: 'barrier' | 'flush' } | AtomicRequest;

export interface AtomicRequest {
  kind: 'atomic';
  function: string;
  memory: number;
  isSigned: boolean;
}

export interface Shader {
  source: string;
  bindings: Binding[];
  overrides: { name: string; macro: string }[];
}

export type Binding = { name: string; resource: number } & (
  | { kind: 'block'; block: string }
  | { kind: 'words'; words: string; written?: number }
  | { kind: 'workgroup'; words: number; written: number }
  | { kind: 'texture' }
  | { kind: 'sampler'; textures: string[] }
);
