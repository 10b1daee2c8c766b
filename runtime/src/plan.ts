// The plan format, as `crates/typeshade-ir/src/plan.rs` and `layout.rs` define and explain it.

export const PLAN_VERSION = 2;
export const MAX_WORKGROUPS = 65_535;
export const MAX_ITERATIONS = 4_000_000_000;

export type Scalar = 'bool' | 'i32' | 'u32' | 'f32' | 'f64';
export type Access = 'read' | 'write' | 'read_write';
export type Space = 'storage' | 'uniform';

export type Layout =
  | { kind: 'scalar'; scalar: Scalar; keys?: string[] }
  | { kind: 'vector'; scalar: Scalar; length: number }
  | { kind: 'matrix'; scalar: Scalar; columns: number; rows: number; stride: number }
  | ArrayLayout
  | { kind: 'struct'; name: string; size: number; fields: { name: string; offset: number; layout: Layout }[] };

export interface ArrayLayout {
  kind: 'array';
  element: Layout;
  stride: number;
  length?: number;
  keys?: string[];
}

export interface Plan {
  version: number;
  name: string;
  kind: 'kernel' | 'compute' | 'fragment';
  parameters: Parameter[];
  overrides: Override[];
  checks?: { call: HostCall; tests: Check[] };
  gpu?: GpuPlan;
  reason?: string;
}

export type Parameter = { name: string; read: boolean; written: boolean } & (
  | { kind: 'value'; layout: Layout; value: string }
  | {
      kind: 'array';
      layout: ArrayLayout;
      length: string;
      pushed?: { resource: number; offset: number };
      mustFit: boolean;
      inPlaceOf: number[];
    }
  | { kind: 'collection'; key: Layout; valueLayout?: Layout; value: string; size: string }
  | { kind: 'binding'; layout: Layout; space: Space; size: number }
  | { kind: 'texture'; type: string; format?: string; width: string; height: string }
  | { kind: 'sampler'; comparison: boolean }
);

export interface Override {
  name: string;
  id?: string;
  scalar: Scalar;
  default: number;
  isExtent: boolean;
}

export interface HostCall {
  function: string;
  inputs: string[];
  outputs: string[];
}

export type Check =
  | { kind: 'index'; name: string; writes: boolean; length: string; lowest: string; highest: string }
  | { kind: 'stride'; parameter: number; collides: string }
  | { kind: 'texture'; parameter: number; width: string; height: string };

export interface GpuPlan<P = Pass> {
  resources: Resource[];
  passes: P[];
  steps: Step[];
  result?: string;
  fusion?: Linkable | { kind: 'alone'; why: string };
}

export type Resource =
  | { kind: 'argument'; parameter: number }
  | { kind: 'values'; space: Space; size: number; fields: ValueField[] }
  | { kind: 'scratch'; name: string; stride: number; length?: string; zeroed: boolean }
  | { kind: 'lookup'; parameter: number; entry: EntryLayout }
  | { kind: 'guard' };

export interface ValueField {
  value: string;
  offset: number;
  layout: Layout;
}

export interface EntryLayout {
  stride: number;
  valueOffset?: number;
}

/** A number, or the name of an override. */
export type Size = number | string;

export interface Pass {
  entry: string;
  wgsl: string;
  workgroupSize: [Size, Size, Size];
  workgroupMemory: { bytes: number; times: Size }[];
  bindings: Binding[];
  features: string[];
}

export type BindingKind =
  | { kind: 'uniform' }
  | { kind: 'storage'; access: Access }
  | { kind: 'texture'; sampleType: string; viewDimension: string; multisampled: boolean }
  | { kind: 'storageTexture'; format: string; access: Access; viewDimension: string }
  | { kind: 'sampler'; comparison: boolean };

export type Binding = { name: string; group: number; binding: number } & BindingKind;

export type Step =
  | ({ op: 'host' } & HostCall)
  | Dispatch
  | { op: 'download'; resource: number; size: number; fields: ValueField[] }
  | { op: 'collect'; parameter: number; resource: number; count: string; entry: EntryLayout };

export interface Dispatch {
  op: 'dispatch';
  pass: number;
  resources: number[];
  workgroups:
    | { kind: 'one' }
    | { kind: 'count'; count: string; per: number }
    | { kind: 'indirect'; resource: number }
    | { kind: 'caller' };
}

export interface Linkable {
  kind: 'linkable';
  step: number;
  start: string;
  count: string;
  increment: number;
  reduces: boolean;
  arrays: { parameter: number; reads: boolean; writes: boolean; atCounter: boolean }[];
  directives: string[];
  types: { name: string; code: string }[];
  bindings: ({ name: string; type: string; resource: number } & BindingKind)[];
  code: string;
  entry: string;
}
