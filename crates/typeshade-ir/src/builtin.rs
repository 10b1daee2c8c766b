//! The one table of built-in functions. The checker, completion, hover and the docs all read it.
//!
//! Within a signature a letter is one type:
//!
//! | Letter | Stands for |
//! | --- | --- |
//! | `F`, `V` | `f32` or a vector of it; only the vector |
//! | `D`, `Q` | `f64` or a vector of it; only the vector |
//! | `I`, `S` | an integer or a vector of them; `f32`, `i32` or a vector of them |
//! | `N`, `W` | `F` or `I`; only the vector |
//! | `B`, `T` | `bool` or a vector of it; any scalar or vector |
//! | `E`, `J`, `C` | of the signature's other letter: its element; its shape in `i32`; its shape in `bool` |
//!
//! The signatures of textures, atomics, members, `transpose`, `bitcast` and `workgroupUniformLoad` are for reading:
//! the checker has code for those.
//!
//! Lowering writes out `log10` and `random`, turns `atan(y, x)` into `Atan2`, and widens the scalar beside a vector in
//! `min` and `max`. The core IR holds none of those forms.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinClass {
    /// A pure function of its arguments.
    Math,
    Derivative,
    Texture,
    /// The first argument is a place.
    Atomic,
    /// `workgroupUniformLoad` takes a place.
    Barrier,
    Subgroup,
    /// Written as a member of its first argument, a place: an unsized array, a `Set` or a `Map`.
    Member,
}

macro_rules! builtins {
    ($($variant:ident $name:literal $class:ident [$($signature:literal),+] $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Builtin {
            $(#[doc = $summary] $variant,)*
        }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The dialect's name, which is also WGSL's wherever WGSL has the function.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            pub const fn class(self) -> BuiltinClass {
                match self { $(Self::$variant => BuiltinClass::$class,)* }
            }

            pub const fn signatures(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($signature),+],)* }
            }

            pub const fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }

            /// The global function of this name.
            pub fn named(name: &str) -> Option<Self> {
                $(if !matches!(BuiltinClass::$class, BuiltinClass::Member) && name == $name {
                    return Some(Self::$variant);
                })*
                None
            }
        }
    };
}

builtins! {
    Abs "abs" Math ["(x: N): N", "(x: D): D"] "The magnitude of `x`. That of the least `i32` is itself.";
    Sign "sign" Math ["(x: S): S"] "-1, 0 or 1, by the sign of `x`.";
    Min "min" Math ["(a: N, b: N): N", "(a: W, b: E): W", "(a: E, b: W): W", "(a: D, b: D): D"] "The smaller of two values, component by component.";
    Max "max" Math ["(a: N, b: N): N", "(a: W, b: E): W", "(a: E, b: W): W", "(a: D, b: D): D"] "The larger of two values, component by component.";
    Clamp "clamp" Math ["(x: N, low: N, high: N): N"] "`x`, kept between `low` and `high`.";
    Saturate "saturate" Math ["(x: F): F"] "`x`, kept between 0 and 1.";
    Floor "floor" Math ["(x: F): F", "(x: D): D"] "The nearest whole number that is not above `x`.";
    Ceil "ceil" Math ["(x: F): F"] "The nearest whole number that is not below `x`.";
    Trunc "trunc" Math ["(x: F): F"] "`x` without its fraction.";
    Round "round" Math ["(x: F): F", "(x: D): D"] "The nearest whole number. A tie goes to the even one, unlike in JavaScript: 2.5 gives 2, and -1.5 gives -2.";
    Fract "fract" Math ["(x: F): F", "(x: D): D"] "`x - floor(x)`, which is never negative.";
    Mod "mod" Math ["(x: F, y: F): F", "(x: V, y: f32): V"] "`x - y * floor(x / y)`. Unlike `%`, it has the sign of `y`.";
    Mix "mix" Math ["(a: F, b: F, t: F): F", "(a: V, b: V, t: f32): V", "(a: D, b: D, t: f32): D"] "The blend `a * (1 - t) + b * t`. `t` is not clamped.";
    Step "step" Math ["(edge: F, x: F): F"] "1 where `edge <= x`, and 0 elsewhere.";
    Smoothstep "smoothstep" Math ["(low: F, high: F, x: F): F"] "A smooth rise from 0 at `low` to 1 at `high`.";
    Fma "fma" Math ["(a: F, b: F, c: F): F"] "`a * b + c`. A driver may round once or twice.";
    Sqrt "sqrt" Math ["(x: F): F", "(x: f64): f64"] "The square root of `x`.";
    InverseSqrt "inverseSqrt" Math ["(x: F): F"] "`1 / sqrt(x)`.";
    Exp "exp" Math ["(x: F): F"] "e to the power `x`.";
    Exp2 "exp2" Math ["(x: F): F"] "2 to the power `x`.";
    Log "log" Math ["(x: F): F"] "The natural logarithm of `x`.";
    Log2 "log2" Math ["(x: F): F"] "The logarithm of `x` to base 2.";
    Pow "pow" Math ["(base: F, exponent: F): F"] "`base ** exponent`. A negative base needs a whole exponent, and otherwise gives NaN.";
    Ldexp "ldexp" Math ["(x: F, exponent: J): F"] "`x` times 2 to the power `exponent`.";
    Sin "sin" Math ["(angle: F): F", "(angle: D): D"] "The sine of an angle in radians.";
    Cos "cos" Math ["(angle: F): F", "(angle: D): D"] "The cosine of an angle in radians.";
    Tan "tan" Math ["(angle: F): F"] "The tangent of an angle in radians.";
    Asin "asin" Math ["(x: F): F"] "The angle, in radians, whose sine is `x`.";
    Acos "acos" Math ["(x: F): F"] "The angle, in radians, whose cosine is `x`.";
    Atan "atan" Math ["(x: F): F", "(y: F, x: F): F"] "The angle, in radians, whose tangent is `x`. With two arguments it is `atan2`.";
    Atan2 "atan2" Math ["(y: F, x: F): F"] "The angle of the point (`x`, `y`), from -π to π.";
    Sinh "sinh" Math ["(x: F): F"] "The hyperbolic sine of `x`.";
    Asinh "asinh" Math ["(x: F): F"] "The inverse hyperbolic sine of `x`.";
    Cosh "cosh" Math ["(x: F): F"] "The hyperbolic cosine of `x`.";
    Acosh "acosh" Math ["(x: F): F"] "The inverse hyperbolic cosine of `x`.";
    Tanh "tanh" Math ["(x: F): F"] "The hyperbolic tangent of `x`.";
    Atanh "atanh" Math ["(x: F): F"] "The inverse hyperbolic tangent of `x`.";
    Degrees "degrees" Math ["(radians: F): F"] "An angle in radians, as degrees.";
    Radians "radians" Math ["(degrees: F): F"] "An angle in degrees, as radians.";
    QuantizeToF16 "quantizeToF16" Math ["(x: F): F"] "`x`, rounded to a 16-bit float and back.";
    Log10 "log10" Math ["(x: F): F"] "The logarithm of `x` to base 10.";
    Log1p "log1p" Math ["(x: F): F"] "`log(x + 1)`, with no loss of digits near 0.";
    Expm1 "expm1" Math ["(x: F): F"] "`exp(x) - 1`, with no loss of digits near 0.";
    Cbrt "cbrt" Math ["(x: F): F"] "The cube root of `x`, which has its sign.";
    Hypot "hypot" Math ["(x: f32, y: f32): f32", "(x: f32, y: f32, z: f32): f32"] "The length of the vector of the arguments.";
    Random "random" Math ["(seed: f32): f32", "(seed: vec2): f32", "(seed: vec3): f32"] "A hash of `seed`, from 0 to 1, which differs between drivers. `typeshade/random` is exact.";
    IsNan "isNaN" Math ["(x: F): C", "(x: D): C"] "Whether `x` is a NaN. It tests the bits, so no driver can fold it.";
    IsFinite "isFinite" Math ["(x: F): C", "(x: D): C"] "Whether `x` is neither an infinity nor a NaN. It tests the bits, so no driver can fold it.";
    Length "length" Math ["(v: F): f32", "(v: Q): f64"] "The length of a vector.";
    Distance "distance" Math ["(a: F, b: F): f32", "(a: Q, b: Q): f64"] "The distance between two points.";
    Dot "dot" Math ["(a: W, b: W): E", "(a: Q, b: Q): f64"] "The sum of the products of the components.";
    Cross "cross" Math ["(a: vec3, b: vec3): vec3"] "The vector at right angles to both, by the right-hand rule.";
    Normalize "normalize" Math ["(v: V): V", "(v: Q): Q"] "The vector of length 1 in the direction of `v`.";
    Reflect "reflect" Math ["(incident: V, normal: V): V"] "The direction of a ray after it bounces off a surface.";
    Refract "refract" Math ["(incident: V, normal: V, eta: f32): V"] "The direction of a ray after it enters a surface, or zero on total reflection.";
    FaceForward "faceForward" Math ["(normal: V, incident: V, reference: V): V"] "`normal` when `dot(incident, reference) < 0`, and `-normal` otherwise.";
    Transpose "transpose" Math ["(m: matCxR): matRxC"] "The matrix with rows and columns exchanged.";
    Determinant "determinant" Math ["(m: mat2): f32", "(m: mat3): f32", "(m: mat4): f32"] "The determinant of a square matrix.";
    Select "select" Math ["(ifFalse: T, ifTrue: T, condition: bool): T", "(ifFalse: T, ifTrue: T, condition: C): T"] "One of two values, both evaluated. The false value comes first.";
    Any "any" Math ["(flags: B): bool"] "Whether some component is true.";
    All "all" Math ["(flags: B): bool"] "Whether every component is true.";
    Dpdx "dpdx" Derivative ["(x: F): F"] "How fast `x` changes along the screen's x axis.";
    DpdxCoarse "dpdxCoarse" Derivative ["(x: F): F"] "How fast `x` changes along the screen's x axis, once for each 2 by 2 pixels.";
    DpdxFine "dpdxFine" Derivative ["(x: F): F"] "How fast `x` changes along the screen's x axis, for each pixel.";
    Dpdy "dpdy" Derivative ["(x: F): F"] "How fast `x` changes along the screen's y axis.";
    DpdyCoarse "dpdyCoarse" Derivative ["(x: F): F"] "How fast `x` changes along the screen's y axis, once for each 2 by 2 pixels.";
    DpdyFine "dpdyFine" Derivative ["(x: F): F"] "How fast `x` changes along the screen's y axis, for each pixel.";
    Fwidth "fwidth" Derivative ["(x: F): F"] "`abs(dpdx(x)) + abs(dpdy(x))`.";
    FwidthCoarse "fwidthCoarse" Derivative ["(x: F): F"] "`abs(dpdx(x)) + abs(dpdy(x))`, once for each 2 by 2 pixels.";
    FwidthFine "fwidthFine" Derivative ["(x: F): F"] "`abs(dpdx(x)) + abs(dpdy(x))`, for each pixel.";
    CountOneBits "countOneBits" Math ["(x: I): I"] "The number of bits that are set.";
    ReverseBits "reverseBits" Math ["(x: I): I"] "The bits in reverse order.";
    CountLeadingZeros "countLeadingZeros" Math ["(x: I): I"] "The number of zero bits above the highest one; 32 for zero.";
    CountTrailingZeros "countTrailingZeros" Math ["(x: I): I"] "The number of zero bits below the lowest one; 32 for zero.";
    FirstLeadingBit "firstLeadingBit" Math ["(x: I): I"] "The position of the highest bit that is set, or on an `i32` differs from the sign; all ones if there is none.";
    FirstTrailingBit "firstTrailingBit" Math ["(x: I): I"] "The position of the lowest bit that is set; all ones if there is none.";
    ExtractBits "extractBits" Math ["(x: I, offset: u32, count: u32): I"] "`count` bits of `x`, from `offset`. An `i32` extends the sign.";
    InsertBits "insertBits" Math ["(x: I, bits: I, offset: u32, count: u32): I"] "`x` with `count` bits from `offset` replaced by the low ones of `bits`.";
    Bitcast "bitcast" Math ["<T>(x: U): T"] "The same bits as another type: `f32` to `u32` or back, also as vectors.";
    Pack4x8unorm "pack4x8unorm" Math ["(v: vec4): u32"] "Packs four numbers from 0 to 1, 8 bits each, with the first in the low bits.";
    Unpack4x8unorm "unpack4x8unorm" Math ["(word: u32): vec4"] "Unpacks four numbers from 0 to 1, 8 bits each, with the first from the low bits.";
    Pack4x8snorm "pack4x8snorm" Math ["(v: vec4): u32"] "Packs four numbers from -1 to 1, 8 bits each, with the first in the low bits.";
    Unpack4x8snorm "unpack4x8snorm" Math ["(word: u32): vec4"] "Unpacks four numbers from -1 to 1, 8 bits each, with the first from the low bits.";
    Pack2x16unorm "pack2x16unorm" Math ["(v: vec2): u32"] "Packs two numbers from 0 to 1, 16 bits each, with the first in the low bits.";
    Unpack2x16unorm "unpack2x16unorm" Math ["(word: u32): vec2"] "Unpacks two numbers from 0 to 1, 16 bits each, with the first from the low bits.";
    Pack2x16snorm "pack2x16snorm" Math ["(v: vec2): u32"] "Packs two numbers from -1 to 1, 16 bits each, with the first in the low bits.";
    Unpack2x16snorm "unpack2x16snorm" Math ["(word: u32): vec2"] "Unpacks two numbers from -1 to 1, 16 bits each, with the first from the low bits.";
    Pack2x16float "pack2x16float" Math ["(v: vec2): u32"] "Packs two 16-bit floats, with the first in the low bits.";
    Unpack2x16float "unpack2x16float" Math ["(word: u32): vec2"] "Unpacks two 16-bit floats, with the first from the low bits.";
    Pack4xU8 "pack4xU8" Math ["(v: vec4u): u32"] "Packs four unsigned bytes, with the first in the low bits.";
    Unpack4xU8 "unpack4xU8" Math ["(word: u32): vec4u"] "Unpacks four unsigned bytes, with the first from the low bits.";
    Pack4xI8 "pack4xI8" Math ["(v: vec4i): u32"] "Packs four signed bytes, with the first in the low bits.";
    Unpack4xI8 "unpack4xI8" Math ["(word: u32): vec4i"] "Unpacks four signed bytes, with the first from the low bits.";
    Pack4xU8Clamp "pack4xU8Clamp" Math ["(v: vec4u): u32"] "Packs four numbers as unsigned bytes, clamping each.";
    Pack4xI8Clamp "pack4xI8Clamp" Math ["(v: vec4i): u32"] "Packs four numbers as signed bytes, clamping each.";
    Dot4U8Packed "dot4U8Packed" Math ["(a: u32, b: u32): u32"] "The sum of the products of four unsigned bytes.";
    Dot4I8Packed "dot4I8Packed" Math ["(a: u32, b: u32): i32"] "The sum of the products of four signed bytes.";
    TextureSample "textureSample" Texture ["(t: texture, s: sampler, at: vecN, layer?: i32): vec4"] "Samples a texture, at the level that the derivatives choose.";
    TextureSampleLevel "textureSampleLevel" Texture ["(t: texture, s: sampler, at: vecN, layer?: i32, level: f32): vec4"] "Samples a texture at a given level, in any stage.";
    TextureSampleBias "textureSampleBias" Texture ["(t: texture, s: sampler, at: vecN, layer?: i32, bias: f32): vec4"] "Samples a texture, with `bias` added to the level.";
    TextureSampleGrad "textureSampleGrad" Texture ["(t: texture, s: sampler, at: vecN, layer?: i32, ddx: vecN, ddy: vecN): vec4"] "Samples a texture, at the level that the given gradients choose.";
    TextureSampleCompare "textureSampleCompare" Texture ["(t: texture_depth, s: sampler_comparison, at: vecN, layer?: i32, depth: f32): f32"] "The share of the sampled depths that pass the comparison with `depth`.";
    TextureSampleCompareLevel "textureSampleCompareLevel" Texture ["(t: texture_depth, s: sampler_comparison, at: vecN, layer?: i32, depth: f32): f32"] "As `textureSampleCompare`, at level 0 and in any stage.";
    TextureGather "textureGather" Texture ["(component: i32, t: texture, s: sampler, at: vecN, layer?: i32): vec4<E>", "(t: texture_depth, s: sampler, at: vecN, layer?: i32): vec4"] "One component of each of the four texels that a linear sample would read.";
    TextureGatherCompare "textureGatherCompare" Texture ["(t: texture_depth, s: sampler_comparison, at: vecN, layer?: i32, depth: f32): vec4"] "The comparison with `depth` of each of the four texels that a linear sample would read.";
    TextureLoad "textureLoad" Texture ["(t: texture, at: vecNi, layer?: i32, level: i32): vec4<E>", "(t: texture_storage, at: vec2i, layer?: i32): vec4<E>"] "Reads one texel, without filtering.";
    TextureStore "textureStore" Texture ["(t: texture_storage, at: vec2i, layer?: i32, texel: vec4<E>): void"] "Writes one texel.";
    TextureDimensions "textureDimensions" Texture ["(t: texture, level?: i32): vecNu"] "The size in texels.";
    TextureNumLayers "textureNumLayers" Texture ["(t: texture): u32"] "The number of layers of an array texture.";
    TextureNumSamples "textureNumSamples" Texture ["(t: texture): u32"] "The number of samples in each texel.";
    AtomicLoad "atomicLoad" Atomic ["(place: atomic<T>): T"] "Reads an atomic.";
    AtomicStore "atomicStore" Atomic ["(place: atomic<T>, value: T): void"] "Writes an atomic.";
    AtomicAdd "atomicAdd" Atomic ["(place: atomic<T>, value: T): T"] "Adds `value` in one step, and gives what the atomic held before.";
    AtomicSub "atomicSub" Atomic ["(place: atomic<T>, value: T): T"] "Subtracts `value` in one step, and gives what the atomic held before.";
    AtomicMin "atomicMin" Atomic ["(place: atomic<T>, value: T): T"] "Keeps the smaller of the two in one step, and gives what the atomic held before.";
    AtomicMax "atomicMax" Atomic ["(place: atomic<T>, value: T): T"] "Keeps the larger of the two in one step, and gives what the atomic held before.";
    AtomicAnd "atomicAnd" Atomic ["(place: atomic<T>, value: T): T"] "Applies `& value` in one step, and gives what the atomic held before.";
    AtomicOr "atomicOr" Atomic ["(place: atomic<T>, value: T): T"] "Applies `| value` in one step, and gives what the atomic held before.";
    AtomicXor "atomicXor" Atomic ["(place: atomic<T>, value: T): T"] "Applies `^ value` in one step, and gives what the atomic held before.";
    AtomicExchange "atomicExchange" Atomic ["(place: atomic<T>, value: T): T"] "Stores `value` in one step, and gives what the atomic held before.";
    AtomicCompareExchangeWeak "atomicCompareExchangeWeak" Atomic ["(place: atomic<T>, expected: T, value: T): { old_value: T, exchanged: bool }"] "Stores `value` if the atomic holds `expected`. On a GPU it may fail even then.";
    WorkgroupBarrier "workgroupBarrier" Barrier ["(): void"] "Waits for the whole workgroup, and makes its writes to workgroup memory visible.";
    StorageBarrier "storageBarrier" Barrier ["(): void"] "Waits for the whole workgroup, and makes its writes to storage visible.";
    TextureBarrier "textureBarrier" Barrier ["(): void"] "Waits for the whole workgroup, and makes its writes to storage textures visible.";
    WorkgroupUniformLoad "workgroupUniformLoad" Barrier ["(place: T): T"] "Reads workgroup memory between two barriers, and gives a uniform value.";
    SubgroupAdd "subgroupAdd" Subgroup ["(x: N): N"] "The sum of `x` over the subgroup.";
    SubgroupMul "subgroupMul" Subgroup ["(x: N): N"] "The product of `x` over the subgroup.";
    SubgroupMin "subgroupMin" Subgroup ["(x: N): N"] "The least value of `x` over the subgroup.";
    SubgroupMax "subgroupMax" Subgroup ["(x: N): N"] "The greatest value of `x` over the subgroup.";
    SubgroupAnd "subgroupAnd" Subgroup ["(x: I): I"] "The `&` of `x` over the subgroup.";
    SubgroupOr "subgroupOr" Subgroup ["(x: I): I"] "The `|` of `x` over the subgroup.";
    SubgroupXor "subgroupXor" Subgroup ["(x: I): I"] "The `^` of `x` over the subgroup.";
    SubgroupInclusiveAdd "subgroupInclusiveAdd" Subgroup ["(x: N): N"] "The sum of `x` over the lanes up to this one, with it.";
    SubgroupExclusiveAdd "subgroupExclusiveAdd" Subgroup ["(x: N): N"] "The sum of `x` over the lanes before this one.";
    SubgroupInclusiveMul "subgroupInclusiveMul" Subgroup ["(x: N): N"] "The product of `x` over the lanes up to this one, with it.";
    SubgroupExclusiveMul "subgroupExclusiveMul" Subgroup ["(x: N): N"] "The product of `x` over the lanes before this one.";
    SubgroupAll "subgroupAll" Subgroup ["(flag: bool): bool"] "Whether `flag` holds in every lane.";
    SubgroupAny "subgroupAny" Subgroup ["(flag: bool): bool"] "Whether `flag` holds in some lane.";
    SubgroupBroadcastFirst "subgroupBroadcastFirst" Subgroup ["(x: N): N"] "The `x` of the first active lane.";
    SubgroupBroadcast "subgroupBroadcast" Subgroup ["(x: N, lane: u32): N", "(x: N, lane: i32): N"] "The `x` of a constant lane.";
    SubgroupShuffle "subgroupShuffle" Subgroup ["(x: N, lane: u32): N", "(x: N, lane: i32): N"] "The `x` of another lane.";
    SubgroupShuffleUp "subgroupShuffleUp" Subgroup ["(x: N, distance: u32): N"] "The `x` of the lane that is `distance` below this one.";
    SubgroupShuffleDown "subgroupShuffleDown" Subgroup ["(x: N, distance: u32): N"] "The `x` of the lane that is `distance` above this one.";
    SubgroupShuffleXor "subgroupShuffleXor" Subgroup ["(x: N, mask: u32): N"] "The `x` of the lane whose number is this one `^ mask`.";
    SubgroupBallot "subgroupBallot" Subgroup ["(flag: bool): vec4u"] "One bit for each lane in which `flag` holds.";
    SubgroupElect "subgroupElect" Subgroup ["(): bool"] "True in the first active lane only.";
    ArrayLength "length" Member ["(array: array<T>): u32"] "The number of elements; for an array that the function pushes to, the count so far.";
    ArrayPush "push" Member ["(array: array<T>, value: T): void"] "Appends a value, in the order of a sequential run.";
    ArrayReach "reach" Member ["(array: array<T>, index: u32): u32"] "The index, once it is found to be inside a grown array. No source can name it.";
    SetAdd "add" Member ["(set: Set<K>, key: K): void"] "Adds a key, which keeps the place of its first insertion.";
    MapSet "set" Member ["(map: Map<K, V>, key: K, value: V): void"] "Sets the value of a key. The last value set stays.";
    MapGet "get" Member ["(map: Map<K, V>, key: K): V"] "The value of a key. It needs a `has` of the same key as its guard.";
    CollectionHas "has" Member ["(collection: Set<K>, key: K): bool"] "Whether the collection holds a key.";
    CollectionSize "size" Member ["(collection: Set<K>): u32"] "The number of keys.";
}
