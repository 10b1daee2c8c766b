//! Plans: how one call runs on a GPU, as data that a thin driver interprets. `docs/plans.md` is the driver's guide.
//!
//! A driver keeps a table of named *values* for each call. The arguments fill it first. Host functions and downloads
//! add to it, and buffers, checks and dispatches read from it. Parameters, resources and passes are named by position.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use ts_rs::TS;
use typeshade_diagnostics::Span;

use crate::layout::{Layout, Space};
use crate::{Access, Scalar, TexelFormat};

/// Changes whenever a driver of the old format would misread a plan.
pub const VERSION: u32 = 5;

/// The most workgroups in one dimension of a dispatch.
pub const MAX_WORKGROUPS: u32 = 65_535;

/// The most iterations of one loop. The idle invocations after them must still have a 32-bit number.
pub const MAX_ITERATIONS: u32 = 4_000_000_000;

/// A key of the table of values.
pub type ValueName = SmolStr;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub version: u32,
    pub name: SmolStr,
    pub kind: PlanKind,
    /// A function's parameters in order, then the arrays that the driver makes for its `output`, and then the bindings
    /// that it reaches. An entry has only the bindings.
    pub parameters: Vec<Parameter>,
    /// The array that a kernel function returns.
    #[ts(optional)]
    pub output: Option<Output>,
    /// The overrides that the caller of an entry may set.
    pub overrides: Vec<Override>,
    /// What every tier tests before anything runs.
    #[ts(optional)]
    pub checks: Option<Checks>,
    /// What a GPU tier tests after that. If it declines the call, the CPU still can take it.
    #[ts(optional)]
    pub preflight: Option<Preflight>,
    /// `None` when the function has no GPU form.
    #[ts(optional)]
    pub gpu: Option<GpuPlan>,
    /// Why it has none.
    #[ts(optional)]
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PlanKind {
    Kernel,
    Compute,
    /// The one pass of each of these two is for a render pipeline.
    Vertex,
    Fragment,
    /// A plain function, inside an entry of one invocation.
    Function,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Parameter {
    pub name: SmolStr,
    /// Whether the call may read what it holds.
    pub read: bool,
    /// Whether the caller gets it back.
    pub written: bool,
    #[serde(flatten)]
    pub kind: ParameterKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ParameterKind {
    /// The argument itself becomes `value`.
    Value {
        layout: Layout,
        value: ValueName,
    },
    /// A kernel function's `array<T>`. Its number of elements becomes `length`.
    Array {
        layout: Layout,
        length: ValueName,
        #[ts(optional)]
        pushed: Option<PushedLength>,
        /// Whether it is pushed to, and the function keeps the new length to itself. A push that does not fit then
        /// fails the call, unless the caller takes the length in another way.
        must_fit: bool,
        /// For a written array: the parameters that may be the same array, since no element is read through them
        /// after its write.
        in_place_of: Vec<usize>,
    },
    /// A `Set`, or with `valueLayout` a `Map`. It becomes `value`, and `size` is always its number of keys.
    Collection {
        key: Layout,
        #[ts(optional)]
        value_layout: Option<Layout>,
        value: ValueName,
        size: ValueName,
    },
    /// A `uniform<T>` or a `storage<T>`. Its buffer has at least `size` bytes. For a struct that ends with an array
    /// of no fixed length, it has exactly `size` bytes plus those of the array's elements.
    Binding {
        layout: Layout,
        space: Space,
        size: u64,
    },
    /// `type` is the dialect's. The size in texels becomes `width` and `height`.
    Texture {
        r#type: String,
        #[ts(optional, as = "Option<String>")]
        format: Option<TexelFormat>,
        width: ValueName,
        height: ValueName,
    },
    Sampler {
        comparison: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Output {
    pub parameter: usize,
    #[serde(flatten)]
    pub kind: OutputKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum OutputKind {
    /// The caller's own array.
    Parameter,
    Made {
        /// It comes before all else. Its two outputs are the length, and the value that every element starts with.
        start: HostCall,
        /// A zeroed array of that length, with a 1 afterwards for each struct element that was written. The others are
        /// one object.
        #[ts(optional)]
        marks: Option<usize>,
        /// If that object is the caller's: the name of a parameter, and the fields that lead from there to it.
        #[ts(optional)]
        fill_path: Option<Vec<SmolStr>>,
    },
    /// It starts with no room, and [`Step::Grow`] makes more. The result is what was pushed.
    Grown { is_one_object: bool },
}

/// Where the length of a pushed array is kept: a `u32` word of a zeroed scratch resource. To append after earlier
/// elements, copy their number there before the first step. It holds the new length after the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct PushedLength {
    pub resource: usize,
    pub offset: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Override {
    pub name: SmolStr,
    /// Its name in the shader, which is another if WGSL reserves the author's. `None` if the entry does not reach it.
    #[ts(optional)]
    pub id: Option<SmolStr>,
    pub scalar: Scalar,
    /// 0 or 1 for a `bool`.
    pub default: f64,
    /// Whether it is a workgroup's extent or an array's length, and so must not be 0.
    pub is_extent: bool,
}

/// A call of a host function. Each field of the struct that it returns becomes a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HostCall {
    pub function: SmolStr,
    pub inputs: Vec<ValueName>,
    /// The names of the fields, in order. With none, the function returns nothing.
    pub outputs: Vec<ValueName>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Checks {
    /// It has no effect, and the steps do not depend on it.
    pub call: HostCall,
    pub tests: Vec<Check>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Preflight {
    /// It has no effect, and the steps do not depend on it.
    pub call: HostCall,
    /// 0, or one more than the position of the reason why the steps would be wrong for these arguments.
    pub failed: ValueName,
    pub reasons: Vec<String>,
    /// Not 0 when the steps are so many and so small that the CPU is faster.
    pub is_slow: ValueName,
    /// The size of the largest scratch buffer that grows with the arguments.
    pub scratch_bytes: ValueName,
}

/// The call is refused unless the test holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Check {
    /// Of the indexes at which the loops read or write the array `name`, `lowest` is not negative and `highest` is
    /// below `length`.
    Index { name: SmolStr, writes: bool, length: ValueName, lowest: ValueName, highest: ValueName },
    /// `collides` is 0: the stride of the array keeps the iterations apart.
    Stride { parameter: usize, collides: ValueName },
    /// The texture is at least `width` by `height`.
    Texture { parameter: usize, width: ValueName, height: ValueName },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GpuPlan {
    /// Each is made when a step first names it. The values that it needs exist by then. After a [`Step::Repeat`] they
    /// may have changed: a buffer of values is then filled again, and a scratch buffer that is too small is replaced.
    pub resources: Vec<Resource>,
    pub passes: Vec<Pass>,
    pub steps: Vec<Step>,
    /// A driver may ignore them.
    pub tuned: Vec<Tuned>,
    /// For each parallel step of a kernel function, its loop's header and its part of `steps`. An editor shows it.
    #[serde(skip)]
    pub loop_steps: Vec<(Span, std::ops::Range<usize>)>,
    /// The resource whose fourth word is the most iterations among the loops whose range only the device knows.
    #[serde(skip)]
    pub widest: Option<usize>,
    /// The value that the call returns.
    #[ts(optional)]
    pub result: Option<ValueName>,
    /// Only when it was asked for, and the steps would wait for the device to compute the result.
    #[ts(optional)]
    pub kept: Option<Kept>,
    /// Only for a kernel function, and only when it was asked for.
    #[ts(optional)]
    pub fusion: Option<Fusion>,
}

/// Another end of the steps, which leaves the result on the device.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Kept {
    /// One workgroup of `pass` takes the place of this step and all after it.
    pub step: usize,
    pub pass: Pass,
    pub resources: Vec<usize>,
    /// It starts with the result afterwards, in storage layout.
    pub resource: usize,
}

/// A pass that may take the place of a dispatch, on a device that has its features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Tuned {
    /// The position of that dispatch.
    pub step: usize,
    pub pass: Pass,
    pub resources: Vec<usize>,
    /// With a 0 among them, the pass does not suit the call. Without them, it takes those of the dispatch.
    #[ts(optional)]
    pub workgroups: Option<[ValueName; 3]>,
    /// A value that is 0 when the pass would be slower at these sizes.
    #[ts(optional)]
    pub pays: Option<ValueName>,
    /// Whether its invocations work together, which gains nothing on a GPU that is emulated. Such passes may count on
    /// each other, so a driver must not pass over one of them at will.
    pub cooperates: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Resource {
    /// The argument: a buffer in its parameter's layout, a texture or a sampler. An empty array takes one element.
    Argument { parameter: usize },
    /// A buffer that is filled with values.
    Values { space: Space, size: u64, fields: Vec<ValueField> },
    /// A storage buffer of `stride` bytes, times `length` if that is given and not 0.
    Scratch {
        name: SmolStr,
        stride: u64,
        #[ts(optional)]
        length: Option<ValueName>,
        zeroed: bool,
    },
    /// A storage buffer of a collection's entries, in ascending order of their key words. An empty one takes one.
    Lookup { parameter: usize, entry: EntryLayout },
    /// A 1 by 1 `texture_2d<f32>` whose texel is 1.
    Guard,
    /// A new zeroed storage buffer for each dispatch: a cursor, a count of dropped calls, and the records of the others.
    Console,
}

/// A value's place in a buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ValueField {
    pub value: ValueName,
    pub offset: u64,
    pub layout: Layout,
}

/// An entry of a collection starts with its *key word*: the bits of the key, with 0 for -0 and `0x7fc00000` for any
/// NaN. A `Map`'s value follows, in its parameter's `valueLayout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EntryLayout {
    pub stride: u64,
    #[ts(optional)]
    pub value_offset: Option<u64>,
}

/// The key word of every NaN.
pub const NAN_KEY: u32 = 0x7fc0_0000;

/// A compute pipeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Pass {
    pub entry: SmolStr,
    /// A module with this entry and what it reaches.
    pub wgsl: String,
    pub workgroup_size: [Size; 3],
    pub workgroup_memory: Vec<WorkgroupMemory>,
    pub bindings: Vec<Binding>,
    /// By their WebGPU names.
    pub features: Vec<SmolStr>,
    /// Whether its plan repeats. A driver then does best to bind its uniforms with dynamic offsets.
    pub is_repeated: bool,
    /// The calls that it may record in [`Resource::Console`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub console: Option<Vec<Logged>>,
    /// Whether every loop in it counts up to a bound, so that a compiler need not guard against an endless one.
    #[serde(skip)]
    pub has_counted_loops: bool,
    /// Whether it writes its workgroup memory before it uses what it reads there, so that nothing need clear it.
    #[serde(skip)]
    pub fills_its_memory: bool,
}

/// A `console` call. Its record is its position plus one, the invocation's x, y and z, and then one word for each
/// scalar of each value. An `f64` takes two.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Logged {
    pub method: SmolStr,
    /// For each written argument, its text if it is a string. `values` has the others, in order.
    pub labels: Vec<Option<SmolStr>>,
    pub values: Vec<Layout>,
}

/// A number, or the name of an override.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum Size {
    Fixed(u32),
    Override(SmolStr),
}

/// A workgroup variable takes `bytes` times `times`, rounded up to 16.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct WorkgroupMemory {
    pub bytes: u64,
    pub times: Size,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Binding {
    pub name: SmolStr,
    pub group: u32,
    pub binding: u32,
    #[serde(flatten)]
    pub kind: BindingKind,
}

/// What a bind group layout needs. The strings are WebGPU's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum BindingKind {
    Uniform,
    Storage {
        access: Access,
    },
    Texture {
        sample_type: SmolStr,
        view_dimension: SmolStr,
        multisampled: bool,
    },
    StorageTexture {
        #[ts(as = "String")]
        format: TexelFormat,
        access: Access,
        view_dimension: SmolStr,
    },
    Sampler {
        comparison: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum Step {
    Host(HostCall),
    /// `resources` has one for each binding of the pass.
    Dispatch {
        pass: usize,
        resources: Vec<usize>,
        workgroups: Workgroups,
        /// How many iterations of a loop are free to run side by side in it. `typeshade run` reports that.
        #[serde(skip)]
        width: Option<ValueName>,
    },
    /// Leaves out the next `count` steps, unless that value is given and is not 0.
    Skip {
        count: usize,
        #[ts(optional)]
        unless: Option<ValueName>,
    },
    /// Goes on with the step that stands `count` before this one.
    Repeat {
        count: usize,
    },
    /// Waits for the steps before it, and reads values from the first `size` bytes of a resource.
    Download {
        resource: usize,
        size: u64,
        fields: Vec<ValueField>,
    },
    /// Gives a grown array room for `length` elements. It keeps those that it has.
    Grow {
        parameter: usize,
        length: ValueName,
    },
    /// Reads the first `count` entries of a resource, and adds them in order to a collection.
    Collect {
        parameter: usize,
        resource: usize,
        count: ValueName,
        entry: EntryLayout,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Workgroups {
    One,
    /// One for each `per` of `count`, rounded up, in the shape that [`grid`] gives. With a count of 0 the step is
    /// skipped.
    Count {
        count: ValueName,
        per: u32,
    },
    /// The three numbers at the start of a resource.
    Indirect {
        resource: usize,
    },
    /// As many as the caller of the entry says.
    Caller,
}

/// The extents in x and y of a dispatch of at least `workgroups`.
pub const fn grid(workgroups: u32) -> [u32; 2] {
    if workgroups <= MAX_WORKGROUPS {
        return [workgroups, 1];
    }
    let rows = workgroups.div_ceil(MAX_WORKGROUPS);
    [workgroups.div_ceil(rows), rows]
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Fusion {
    Linkable(Box<Linkable>),
    /// The call never shares a dispatch.
    Alone {
        why: String,
    },
}

/// A kernel function's one loop, as text that can be spliced with others into one shader. In all of it, `$` stands
/// before each module-scope name, for the runtime to replace with a prefix of its choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Linkable {
    /// The dispatch that a fused one replaces. Every step before it is a host call.
    pub step: usize,
    pub start: ValueName,
    pub count: ValueName,
    pub increment: i64,
    pub reduces: bool,
    pub arrays: Vec<ArrayAccess>,
    /// They go first in the shader, once each.
    pub directives: Vec<String>,
    /// The structs.
    pub types: Vec<Declaration>,
    /// Without `@group` and `@binding`.
    pub bindings: Vec<LinkedBinding>,
    /// Declares `fn $iteration(k: u32)`, which runs iteration `k` unless the loop reduces. That starts by calling
    /// `$earlier(k)`, which the runtime declares.
    pub code: String,
    /// Declares the entry `$main`. A group uses that of its last call, with that call's workgroups.
    pub entry: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ArrayAccess {
    pub parameter: usize,
    pub reads: bool,
    pub writes: bool,
    /// Whether every read and write is at exactly the loop's counter.
    pub at_counter: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Declaration {
    pub name: SmolStr,
    pub code: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct LinkedBinding {
    pub name: SmolStr,
    /// In WGSL, such as `array<$Particle>`.
    pub r#type: String,
    pub resource: usize,
    #[serde(flatten)]
    pub kind: BindingKind,
}
