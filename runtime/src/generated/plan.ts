// Generated from `crates/typeshade-ir/src/plan.rs` by the test `typescript_types`. Do not edit.

export const PLAN_VERSION = 5;
export const MAX_WORKGROUPS = 65535;
export const MAX_ITERATIONS = 4000000000;

export type Access = "read" | "write" | "read_write";

export type ArrayAccess = { parameter: number, reads: boolean, writes: boolean,
/**
 * Whether every read and write is at exactly the loop's counter.
 */
atCounter: boolean, };

export type Binding = { name: string, group: number, binding: number, } & ({ "kind": "uniform" } | { "kind": "storage", access: Access, } | { "kind": "texture", sampleType: string, viewDimension: string, multisampled: boolean, } | { "kind": "storageTexture", format: string, access: Access, viewDimension: string, } | { "kind": "sampler", comparison: boolean, });

export type Check = { "kind": "index", name: string, writes: boolean, length: string, lowest: string, highest: string, } | { "kind": "stride", parameter: number, collides: string, } | { "kind": "texture", parameter: number, width: string, height: string, };

export type Checks = {
/**
 * It has no effect, and the steps do not depend on it.
 */
call: HostCall, tests: Array<Check>, };

export type Declaration = { name: string, code: string, };

export type EntryLayout = { stride: number, valueOffset?: number, };

export type FieldLayout = { name: string,
/**
 * In a generated module: the host's name for a `#` field of an exported class.
 */
key?: string, offset: number, layout: Layout, };

export type Fusion = { "kind": "linkable" } & Linkable | { "kind": "alone", why: string, };

export type GpuPlan = {
/**
 * Each is made when a step first names it. The values that it needs exist by then. After a [`Step::Repeat`] they
 * may have changed: a buffer of values is then filled again, and a scratch buffer that is too small is replaced.
 */
resources: Array<Resource>, passes: Array<Pass>, steps: Array<Step>,
/**
 * A driver may ignore them.
 */
tuned: Array<Tuned>,
/**
 * The value that the call returns.
 */
result?: string,
/**
 * Only when it was asked for, and the steps would wait for the device to compute the result.
 */
kept?: Kept,
/**
 * Only for a kernel function, and only when it was asked for.
 */
fusion?: Fusion, };

export type HostCall = { function: string, inputs: Array<string>,
/**
 * The names of the fields, in order. With none, the function returns nothing.
 */
outputs: Array<string>, };

export type Kept = {
/**
 * One workgroup of `pass` takes the place of this step and all after it.
 */
step: number, pass: Pass, resources: Array<number>,
/**
 * It starts with the result afterwards, in storage layout.
 */
resource: number, };

export type Layout = { "kind": "scalar", scalar: Scalar, keys?: Array<string>, } | { "kind": "vector", scalar: Scalar, length: number, } | { "kind": "matrix", scalar: Scalar, columns: number, rows: number, stride: number, } | { "kind": "array", element: Layout, stride: number, length?: number, keys?: Array<string>, } | { "kind": "struct", name: string, size: number, fields: Array<FieldLayout>,
/**
 * In a generated module: the exported class of which the host gets an instance.
 */
class?: () => { prototype: object }, };

export type Linkable = {
/**
 * The dispatch that a fused one replaces. Every step before it is a host call.
 */
step: number, start: string, count: string, increment: number, reduces: boolean, arrays: Array<ArrayAccess>,
/**
 * They go first in the shader, once each.
 */
directives: Array<string>,
/**
 * The structs.
 */
types: Array<Declaration>,
/**
 * Without `@group` and `@binding`.
 */
bindings: Array<LinkedBinding>,
/**
 * Declares `fn $iteration(k: u32)`, which runs iteration `k` unless the loop reduces. That starts by calling
 * `$earlier(k)`, which the runtime declares.
 */
code: string,
/**
 * Declares the entry `$main`. A group uses that of its last call, with that call's workgroups.
 */
entry: string, };

export type LinkedBinding = { name: string,
/**
 * In WGSL, such as `array<$Particle>`.
 */
type: string, resource: number, } & ({ "kind": "uniform" } | { "kind": "storage", access: Access, } | { "kind": "texture", sampleType: string, viewDimension: string, multisampled: boolean, } | { "kind": "storageTexture", format: string, access: Access, viewDimension: string, } | { "kind": "sampler", comparison: boolean, });

export type Logged = { method: string,
/**
 * For each written argument, its text if it is a string. `values` has the others, in order.
 */
labels: Array<string | null>, values: Array<Layout>, };

export type Output = { parameter: number, } & ({ "kind": "parameter" } | { "kind": "made",
/**
 * It comes before all else. Its two outputs are the length, and the value that every element starts with.
 */
start: HostCall,
/**
 * A zeroed array of that length, with a 1 afterwards for each struct element that was written. The others are
 * one object.
 */
marks?: number,
/**
 * If that object is the caller's: the name of a parameter, and the fields that lead from there to it.
 */
fillPath?: Array<string>, } | { "kind": "grown", isOneObject: boolean, });

export type Override = { name: string,
/**
 * Its name in the shader, which is another if WGSL reserves the author's. `None` if the entry does not reach it.
 */
id?: string, scalar: Scalar,
/**
 * 0 or 1 for a `bool`.
 */
default: number,
/**
 * Whether it is a workgroup's extent or an array's length, and so must not be 0.
 */
isExtent: boolean, };

export type Parameter = { name: string,
/**
 * Whether the call may read what it holds.
 */
read: boolean,
/**
 * Whether the caller gets it back.
 */
written: boolean, } & ({ "kind": "value", layout: Layout, value: string, } | { "kind": "array", layout: Layout, length: string, pushed?: PushedLength,
/**
 * Whether it is pushed to, and the function keeps the new length to itself. A push that does not fit then
 * fails the call, unless the caller takes the length in another way.
 */
mustFit: boolean,
/**
 * For a written array: the parameters that may be the same array, since no element is read through them
 * after its write.
 */
inPlaceOf: Array<number>, } | { "kind": "collection", key: Layout, valueLayout?: Layout, value: string, size: string, } | { "kind": "binding", layout: Layout, space: Space, size: number, } | { "kind": "texture", type: string, format?: string, width: string, height: string, } | { "kind": "sampler", comparison: boolean, });

export type Pass = { entry: string,
/**
 * A module with this entry and what it reaches.
 */
wgsl: string, workgroupSize: [Size, Size, Size], workgroupMemory: Array<WorkgroupMemory>, bindings: Array<Binding>,
/**
 * By their WebGPU names.
 */
features: Array<string>,
/**
 * Whether its plan repeats. A driver then does best to bind its uniforms with dynamic offsets.
 */
isRepeated: boolean,
/**
 * The calls that it may record in [`Resource::Console`].
 */
console?: Array<Logged>, };

export type Plan = { version: number, name: string, kind: PlanKind,
/**
 * A function's parameters in order, then the arrays that the driver makes for its `output`, and then the bindings
 * that it reaches. An entry has only the bindings.
 */
parameters: Array<Parameter>,
/**
 * The array that a kernel function returns.
 */
output?: Output,
/**
 * The overrides that the caller of an entry may set.
 */
overrides: Array<Override>,
/**
 * What every tier tests before anything runs.
 */
checks?: Checks,
/**
 * What a GPU tier tests after that. If it declines the call, the CPU still can take it.
 */
preflight?: Preflight,
/**
 * `None` when the function has no GPU form.
 */
gpu?: GpuPlan,
/**
 * Why it has none.
 */
reason?: string, };

export type PlanKind = "kernel" | "compute" | "vertex" | "fragment" | "function";

export type Preflight = {
/**
 * It has no effect, and the steps do not depend on it.
 */
call: HostCall,
/**
 * 0, or one more than the position of the reason why the steps would be wrong for these arguments.
 */
failed: string, reasons: Array<string>,
/**
 * Not 0 when the steps are so many and so small that the CPU is faster.
 */
isSlow: string,
/**
 * The size of the largest scratch buffer that grows with the arguments.
 */
scratchBytes: string, };

export type PushedLength = { resource: number, offset: number, };

export type Resource = { "kind": "argument", parameter: number, } | { "kind": "values", space: Space, size: number, fields: Array<ValueField>, } | { "kind": "scratch", name: string, stride: number, length?: string, zeroed: boolean, } | { "kind": "lookup", parameter: number, entry: EntryLayout, } | { "kind": "guard" } | { "kind": "console" };

export type Scalar = "bool" | "i32" | "u32" | "f32" | "f64";

export type Size = number | string;

export type Space = "storage" | "uniform";

export type Step = { "op": "host" } & HostCall | { "op": "dispatch", pass: number, resources: Array<number>, workgroups: Workgroups, } | { "op": "skip", count: number, unless?: string, } | { "op": "repeat", count: number, } | { "op": "download", resource: number, size: number, fields: Array<ValueField>, } | { "op": "grow", parameter: number, length: string, } | { "op": "collect", parameter: number, resource: number, count: string, entry: EntryLayout, };

export type Tuned = {
/**
 * The position of that dispatch.
 */
step: number, pass: Pass, resources: Array<number>,
/**
 * With a 0 among them, the pass does not suit the call. Without them, it takes those of the dispatch.
 */
workgroups?: [string, string, string],
/**
 * A value that is 0 when the pass would be slower at these sizes.
 */
pays?: string,
/**
 * Whether its invocations work together, which gains nothing on a GPU that is emulated. Such passes may count on
 * each other, so a driver must not pass over one of them at will.
 */
cooperates: boolean, };

export type ValueField = { value: string, offset: number, layout: Layout, };

export type WorkgroupMemory = { bytes: number, times: Size, };

export type Workgroups = { "kind": "one" } | { "kind": "count", count: string, per: number, } | { "kind": "indirect", resource: number, } | { "kind": "caller" };
