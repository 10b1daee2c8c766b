//! The names that the language supplies besides the functions of [`Builtin`], described for people.

use smol_str::SmolStr;
use typeshade_ir::{Builtin, BuiltinClass};
use typeshade_sema::{GLOBAL_CONSTANTS, MATH_FUNCTIONS, Ty, numeric_type};

use crate::{Definition, Kind};

/// Where a name is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Global,
    Math,
    Number,
    Console,
    /// `Array` itself.
    ArrayClass,
    /// What follows `new`.
    Constructor,
    /// Any array.
    Array,
    SizedArray,
    /// The result of `atomicCompareExchangeWeak`.
    Exchange,
    Decorator,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Predeclared {
    pub owner: Owner,
    pub name: &'static str,
    pub kind: Kind,
    /// What follows the name: `(x: f32): f32` for each form of a function, or `: f32` for a value.
    pub signatures: &'static [&'static str],
    pub summary: &'static str,
}

macro_rules! predeclared {
    ($($owner:ident $kind:ident $name:literal [$($signature:literal),*] $summary:literal;)*) => {
        pub(crate) static PREDECLARED: &[Predeclared] = &[$(Predeclared {
            owner: Owner::$owner, name: $name, kind: Kind::$kind, signatures: &[$($signature),*], summary: $summary,
        },)*];
    };
}

predeclared! {
    Global Namespace "Math" [] "Constants, and the built-in functions under JavaScript's names.";
    Global Namespace "Number" [] "The infinities and NaN, and the tests for them.";
    Global Namespace "console" [] "Prints values, to help you debug.";
    Global Namespace "Array" [] "Makes arrays: `new Array(length).fill(value)` and `Array.from`.";
    Global Keyword "discard" [] "Drops this fragment, so that it writes to no target.";
    Global Constant "TAU" [": f32"] "2π: a full turn, in radians.";
    Global Constant "Infinity" [": f32"] "The float that is above every other.";
    Global Function "structuredClone" ["(value: T): T"] "A deep copy, which shares nothing with `value`.";
    Global Function "fill" ["<T, N>(value: T): array<T, N>"] "An array of `N` copies of `value`.";
    Global Function "zip" ["(xs: array<A, N>, ys: array<B, N>, combine: (x: A, y: B) => R): array<R, N>"] "The array of `combine(xs[i], ys[i])`.";
    Global Function "sum" ["(xs: array<T, N>): T"] "The elements, added.";
    Global Function "none" ["(xs: array<T, N>, test: (value: T) => bool): bool"] "Whether no element passes `test`.";
    Global Function "arrayLength" ["(xs: array<T>): u32"] "The same as `xs.length`.";
    Global Function "ref" ["(place: T): T"] "The same as `place`, for an `@inout` parameter.";
    Constructor Class "Array" ["(length: u32): T[]"] "An array of `length` elements. Give them a value with `fill`.";
    Constructor Class "Float32Array" ["(length: u32): f32[]"] "An array of `length` zeros.";
    ArrayClass Method "from" ["({ length: N }, make: (_, index: i32) => T): array<T, N>"] "An array of `make(_, i)` for each index.";
    Math Constant "PI" [": f32"] "π: half a turn, in radians.";
    Math Constant "E" [": f32"] "e, the base of the natural logarithm.";
    Math Constant "LN2" [": f32"] "The natural logarithm of 2.";
    Math Constant "LN10" [": f32"] "The natural logarithm of 10.";
    Math Constant "LOG2E" [": f32"] "The logarithm of e to base 2.";
    Math Constant "LOG10E" [": f32"] "The logarithm of e to base 10.";
    Math Constant "SQRT2" [": f32"] "The square root of 2.";
    Math Constant "SQRT1_2" [": f32"] "The square root of 1/2.";
    Math Function "fround" ["(x: T): f32"] "The same as `f32(x)`.";
    Number Constant "POSITIVE_INFINITY" [": f32"] "The same as `Infinity`.";
    Number Constant "NEGATIVE_INFINITY" [": f32"] "The same as `-Infinity`.";
    Number Constant "NaN" [": f32"] "Not a number: the float that equals none, not even itself. Test for it with `isNaN`.";
    Console Method "log" ["(...values): void"] "Prints values. A string among them is a label.";
    Console Method "info" ["(...values): void"] "Prints values, as information.";
    Console Method "debug" ["(...values): void"] "Prints values, as a debugging message.";
    Console Method "warn" ["(...values): void"] "Prints values, as a warning.";
    Console Method "error" ["(...values): void"] "Prints values, as an error.";
    Console Method "table" ["(value: T): void"] "Prints a value as a table.";
    SizedArray Field "length" [": i32"] "The number of elements, which is a constant.";
    SizedArray Method "map" ["(change: (value: T, index: i32) => R): array<R, N>"] "A new array of the results of `change`.";
    SizedArray Method "slice" ["(): array<T, N>"] "A new array with the same elements.";
    Array Method "forEach" ["(visit: (value: T, index: i32) => void): void"] "Calls `visit` for each element, in order.";
    Array Method "reduce" ["(combine: (total: A, value: T, index: i32) => A, start?: A): A"] "Folds the elements from the left. Only a sized array can leave out `start`.";
    Array Method "some" ["(test: (value: T, index: i32) => bool): bool"] "Whether an element passes `test`.";
    Array Method "every" ["(test: (value: T, index: i32) => bool): bool"] "Whether all elements pass `test`.";
    Array Method "findIndex" ["(test: (value: T, index: i32) => bool): i32"] "The index of the first element that passes `test`, or -1.";
    Array Method "findLastIndex" ["(test: (value: T, index: i32) => bool): i32"] "The index of the last element that passes `test`, or -1.";
    Array Method "indexOf" ["(value: T): i32"] "The index of the first element that equals `value`, or -1.";
    Array Method "lastIndexOf" ["(value: T): i32"] "The index of the last element that equals `value`, or -1.";
    Array Method "includes" ["(value: T): bool"] "Whether an element equals `value`. NaN finds NaN.";
    Array Method "fill" ["(value: T): T[]"] "Sets every element to `value`.";
    Exchange Field "old_value" [": T"] "What the atomic held before.";
    Exchange Field "exchanged" [": bool"] "Whether the new value was stored.";
    Decorator Decorator "vertex" [] "Makes the function a vertex entry, which runs for each vertex and returns its position.";
    Decorator Decorator "fragment" [] "Makes the function a fragment entry, which runs for each pixel and returns its colour.";
    Decorator Decorator "compute" ["(size: [x, y?, z?])"] "Makes the function a compute entry. With no size, a workgroup has 64 invocations.";
    Decorator Decorator "workgroup_size" ["(size: [x])"] "Sets the size of the workgroups that run a kernel function's loops.";
    Decorator Decorator "diagnostic" ["(severity: string, rule: \"derivative_uniformity\")"] "Sets how a derivative in non-uniform control flow is reported.";
    Decorator Decorator "builtin" ["(name: string)"] "Marks a value that the GPU itself gives to a stage, or takes from it.";
    Decorator Decorator "location" ["(index: u32)"] "Numbers a vertex attribute, a value between stages, or a render target.";
    Decorator Decorator "interpolate" ["(type: string, sampling?: string)"] "Sets how a vertex output is spread over the fragments.";
    Decorator Decorator "invariant" [] "Makes equal inputs give the very same position in every pipeline.";
    Decorator Decorator "blend_src" ["(index: 0 | 1)"] "Marks one of the two outputs for dual-source blending.";
    Decorator Decorator "inout" [] "Makes the parameter name the caller's variable.";
    Decorator Decorator "out" [] "Makes the parameter name the caller's variable, which the function must assign.";
}

impl Predeclared {
    /// For a namespace such as `Math`, the owner of their members.
    pub fn members(&self) -> Option<Owner> {
        match (self.owner, self.name) {
            (Owner::Global, "Math") => Some(Owner::Math),
            (Owner::Global, "Number") => Some(Owner::Number),
            (Owner::Global, "console") => Some(Owner::Console),
            (Owner::Global, "Array") => Some(Owner::ArrayClass),
            _ => None,
        }
    }

    fn is_found_in(&self, owner: Owner) -> bool {
        self.owner == owner || (owner == Owner::Global && GLOBAL_CONSTANTS.contains(&self.name))
    }
}

fn has_builtin(owner: Owner, builtin: Builtin) -> bool {
    match owner {
        Owner::Global => builtin.class() != BuiltinClass::Member,
        Owner::Math => MATH_FUNCTIONS.contains(&builtin.name()),
        Owner::Number => matches!(builtin, Builtin::IsNan | Builtin::IsFinite),
        _ => false,
    }
}

/// What a name means in an owner, built-in functions included.
pub fn find(owner: Owner, name: &str) -> Option<Definition> {
    let own = PREDECLARED.iter().find(|it| it.name == name && it.is_found_in(owner)).map(Definition::Predeclared);
    own.or_else(|| Builtin::named(name).filter(|&builtin| has_builtin(owner, builtin)).map(Definition::Builtin))
}

/// Everything that [`find`] finds.
pub fn all(owner: Owner) -> Vec<(SmolStr, Definition)> {
    let own = PREDECLARED.iter().filter(|it| it.is_found_in(owner));
    let builtins = Builtin::ALL.iter().filter(|&&builtin| has_builtin(owner, builtin));
    (own.map(|it| (it.name.into(), Definition::Predeclared(it))))
        .chain(builtins.map(|&builtin| (builtin.name().into(), Definition::Builtin(builtin))))
        .collect()
}

/// Whether a global name is a spelling that gets the `old-spelling` hint.
pub fn is_old_spelling(name: &str) -> bool {
    matches!(name, "pow" | "ref" | "arrayLength" | "sum" | "none")
        || (GLOBAL_CONSTANTS.contains(&name) && find(Owner::Math, name).is_some())
}

/// The type parameters of a built-in type, as in `<T, N>`, and a sentence about it.
pub fn describe_type(name: &str) -> Option<(&'static str, String)> {
    if let Some(Ty::Vector(scalar, size)) = numeric_type(name) {
        return Some(("", format!("A vector of {size} `{}` components.", scalar.name())));
    }
    if let Some(Ty::Matrix { columns, rows, .. }) = numeric_type(name) {
        return Some(("", format!("A matrix of {columns} columns and {rows} rows. `m[i]` is a column.")));
    }
    let (params, summary) = match name {
        "f32" => ("", "A 32-bit float."),
        "f64" => ("", "A double. A GPU holds it as two `f32`s."),
        "i32" => ("", "A signed 32-bit integer, which wraps."),
        "u32" => ("", "An unsigned 32-bit integer, which wraps."),
        "bool" => ("", "`true` or `false`. A buffer cannot hold one."),
        "void" => ("", "The result of a function that returns nothing."),
        "array" => ("<T, N>", "`N` elements of type `T`. Without `N`, the buffer that holds it gives its length."),
        "Array" => ("<T>", "The same as `T[]`: an array whose length is given when the program runs."),
        "ReadonlyArray" => ("<T>", "The same as `readonly T[]`: an array that cannot be written."),
        "atomic" => ("<T>", "A `u32` or an `i32` that invocations change through the atomic functions."),
        "Record" => ("<K, V>", "An array with one `V` for each key of `K`."),
        "Set" => ("<K>", "A set of keys, as a parameter of a kernel function."),
        "Map" => ("<K, V>", "A value for each of some keys, as a parameter of a kernel function."),
        "uniform" => ("<T>", "A small read-only buffer that the host fills."),
        "storage" => {
            ("<T, Access>", "A buffer of any size. Without an access, it is writable if the program writes it.")
        }
        "override" => ("<T>", "A constant that the host can set when it makes the pipeline."),
        "workgroup" => ("<T>", "A variable that the invocations of one workgroup share. It starts as zero."),
        "builtin" => ("<Name>", "A value that the GPU itself gives to a stage, or takes from it."),
        "location" => ("<N, T>", "A numbered vertex attribute, value between stages, or render target."),
        "perInvocation" | "Readonly" => ("<T>", "The same as `T`."),
        "inout" | "out" | "Ref" => ("<T>", "A parameter that names the caller's variable."),
        "sampler" => ("", "Says how a texture is filtered and wrapped."),
        "sampler_comparison" => ("", "Compares the depths of a texture with a reference."),
        _ if name.starts_with("texture_storage_") => ("<Format, Access>", "A texture whose texels a shader can write."),
        _ if name.starts_with("texture_depth_") => ("", "A texture of depths."),
        _ if name.starts_with("texture_multisampled_") => ("<T>", "A texture with several samples in each texel."),
        "texture_1d" | "texture_2d" | "texture_2d_array" | "texture_3d" | "texture_cube" | "texture_cube_array" => {
            ("<T>", "A texture to sample or load, with components of type `T`.")
        }
        _ => return None,
    };
    Some((params, summary.to_owned()))
}

/// A sentence about a built-in value of a stage.
pub fn describe_stage_value(name: &str) -> Option<&'static str> {
    Some(match name {
        "vertex_index" => "The number of this vertex in the draw.",
        "instance_index" => "The number of this instance in the draw.",
        "position" => "Out of a vertex entry, the position in clip space. In a fragment entry, that of the pixel.",
        "clip_distances" => "The distances to your own clipping planes. A negative one clips.",
        "front_facing" => "Whether the triangle faces the viewer.",
        "sample_index" => "The number of this sample in its pixel.",
        "primitive_index" => "The number of this primitive in the draw.",
        "sample_mask" => "One bit for each sample that the fragment covers.",
        "frag_depth" => "The depth to test and store, in place of the interpolated one.",
        "global_invocation_id" => "The place of this invocation in the whole dispatch.",
        "local_invocation_id" => "The place of this invocation in its workgroup.",
        "workgroup_id" => "The place of this workgroup in the dispatch.",
        "num_workgroups" => "The size of the dispatch, in workgroups.",
        "local_invocation_index" => "The number of this invocation in its workgroup, with x counting fastest.",
        "subgroup_id" => "The number of this subgroup in its workgroup.",
        "num_subgroups" => "The number of subgroups in a workgroup.",
        "subgroup_invocation_id" => "The number of this invocation in its subgroup.",
        "subgroup_size" => "The number of invocations in a subgroup.",
        _ => return None,
    })
}
