//! The one table of rules. Diagnostics, `explain`, SARIF and the docs all read it.

use crate::Severity;

macro_rules! rules {
    ($($variant:ident = $name:literal, $code:literal, $severity:ident, $summary:literal;)*) => {
        /// A kind of finding. `collection-use` and `shared-object` have two codes, and so two variants each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule {
            $(#[doc = $summary] $variant,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The stable name in words, such as `write-own-element`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The dialect's code, or the name for a finding that the dialect does not define.
            pub const fn code(self) -> &'static str {
                match self { $(Self::$variant => $code,)* }
            }

            /// The default severity.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            pub const fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }

            /// The rule's page in Markdown: a heading, the reason, a refused example and a fixed one.
            pub const fn page(self) -> &'static str {
                match self { $(Self::$variant => include_str!(concat!("../../../docs/rules/", $name, ".md")),)* }
            }
        }
    };
}

rules! {
    MissingDirective = "missing-directive", "TS8001", Error, "The file does not start with `\"use typeshade\"`.";
    UnknownType = "unknown-type", "TS8002", Error, "A type is undeclared, is no shader type, or is not allowed in this place.";
    CollectionKey = "collection-key", "TS8002", Error, "A `Set` or a `Map` has a key type that a GPU cannot compare.";
    CollectionUse = "collection-use", "TS8099", Error, "A `Set` or a `Map` is used in a way that kernel functions do not offer.";
    CollectionPlace = "collection-use", "TS8002", Error, "A `Set` or a `Map` is something other than a kernel function's parameter.";
    TypeMismatch = "type-mismatch", "TS8003", Error, "Two types disagree, or a value does not fit its type.";
    InvalidConstant = "invalid-constant", "TS8003", Error, "A constant cannot be computed, or is outside what its operation takes.";
    UnsignedWrap = "unsigned-wrap", "TS8003", Error, "The code expects a `u32` to go below zero, where it wraps.";
    UnknownFunction = "unknown-function", "TS8004", Error, "The called function is not declared.";
    ReadOnlyWrite = "read-only-write", "TS8005", Error, "A constant, a read-only resource or a `readonly` field is written.";
    LoopBound = "loop-bound", "TS8006", Error, "A loop's header cannot be compiled as written.";
    InfiniteLoop = "infinite-loop", "TS8007", Error, "A loop never ends.";
    BreakOutside = "break-outside", "TS8009", Error, "A `break` or `continue` has nothing to leave.";
    StructField = "struct-field", "TS8010", Error, "A field is missing, unknown or not allowed.";
    HostStatement = "host-statement", "TS8013", Error, "The code needs a JavaScript runtime.";
    TopLevel = "top-level", "TS8014", Error, "The top level holds something other than a declaration.";
    Backend = "backend", "TS8015", Error, "A target cannot express the module.";
    IndexOutOfRange = "index-out-of-range", "TS8016", Error, "A constant index is outside its array, vector or matrix.";
    SwitchCase = "switch-case", "TS8017", Error, "A `case` has a bad label, or falls through.";
    AssignTarget = "assign-target", "TS8018", Error, "The target of an assignment is no writable place.";
    ArgumentCount = "argument-count", "TS8019", Error, "There are too many or too few arguments, components or elements.";
    FunctionShape = "function-shape", "TS8020", Error, "A signature is not allowed.";
    MissingReturn = "missing-return", "TS8021", Error, "A path ends without the value that the function returns.";
    UnknownName = "unknown-name", "TS8022", Error, "A value, field or swizzle is not declared.";
    DuplicateName = "duplicate-name", "TS8023", Error, "A name is declared twice in one scope.";
    BuiltinName = "builtin-name", "TS8024", Error, "A built-in stage value has a name that WGSL lacks.";
    BuiltinStage = "builtin-stage", "TS8025", Error, "A built-in stage value is used in the wrong stage or direction.";
    WorkgroupShape = "workgroup-shape", "TS8026", Warning, "A workgroup is larger than WebGPU's default limits.";
    MatrixShape = "matrix-shape", "TS8027", Error, "A matrix of `f64` is not square.";
    Decorator = "decorator", "TS8028", Error, "A decorator is unknown, or does not apply in this place.";
    ComputeInput = "compute-input", "TS8029", Error, "An input of a compute entry is no built-in value.";
    Syntax = "syntax", "TS8030", Error, "The text is not valid TypeScript.";
    Recursion = "recursion", "TS8031", Error, "A function calls itself, directly or through others.";
    UnsizedLength = "unsized-length", "TS8032", Error, "The length of an unsized array is read outside storage.";
    ModuleVariable = "module-variable", "TS8033", Error, "A top-level `let` has a bad type or initializer, or is used in the wrong stage.";
    BarrierPlacement = "barrier-placement", "TS8034", Error, "A barrier is outside a compute entry, or is used as a value.";
    ClassMember = "class-member", "TS8035", Error, "A class member, or a use of one, is not allowed.";
    MathArgument = "math-argument", "TS8036", Error, "A math built-in does not take these arguments.";
    WorkgroupArgument = "workgroup-argument", "TS8037", Error, "A workgroup size is not a list of allowed extents.";
    F64EntryIo = "f64-entry-io", "TS8038", Error, "An `f64` is passed between stages.";
    TextureArgument = "texture-argument", "TS8041", Error, "A texture coordinate, layer, level, bias or reference has the wrong type.";
    EnableName = "enable-name", "TS8050", Error, "An `\"enable …\"` directive names no known extension.";
    Layout = "layout", "TS8051", Error, "A buffer cannot hold this type.";
    Uniformity = "uniformity", "TS8052", Error, "A derivative, a sample or a barrier is under control flow that is not uniform.";
    ReservedName = "reserved-name", "TS8068", Error, "A name that the host sees is reserved by a target language.";
    MisplacedDirective = "misplaced-directive", "TS8069", Error, "`\"use typeshade\"` is not the first statement.";
    CountedLoop = "counted-loop", "TS8070", Warning, "The iterations of a kernel loop cannot be counted before it starts.";
    NoEarlyExit = "no-early-exit", "TS8070", Warning, "A kernel loop does work, and may also leave by `return` or `break`.";
    WriteOwnElement = "write-own-element", "TS8070", Warning, "An iteration writes an element that another iteration may write.";
    ReadOwnElement = "read-own-element", "TS8070", Warning, "An iteration reads an element that another iteration may write.";
    ReductionShape = "reduction-shape", "TS8070", Warning, "A variable carries a value between iterations, and is no reduction or scan.";
    ReadWhileCollecting = "read-while-collecting", "TS8070", Warning, "A kernel loop reads a collection or an array that it adds to.";
    PureCall = "pure-call", "TS8070", Warning, "A kernel loop writes a module variable or a binding.";
    NoSync = "no-sync", "TS8070", Warning, "A kernel loop reaches a barrier, workgroup memory or `console`.";
    KernelShape = "kernel-shape", "TS8070", Warning, "The statements around the loops keep a kernel function on the CPU.";
    ConsoleNotRecorded = "console-not-recorded", "TS8071", Warning, "The GPU cannot record this `console` call.";
    Import = "import", "TS8072", Error, "An import cannot be followed, or has a form that is not allowed.";
    Reference = "reference", "TS8073", Error, "An `@inout` or `@out` argument is no writable place, or the mark is not allowed here.";
    ReferenceAlias = "reference-alias", "TS8074", Error, "One call reaches a written variable or object in two ways.";
    UnassignedRead = "unassigned-read", "TS8075", Error, "A variable is read before it is assigned.";
    WorkgroupReduces = "workgroup-reduces", "TS8077", Error, "A kernel function with a reduction sets its workgroup size.";
    Unsupported = "unsupported", "TS8099", Error, "The dialect has no such construct.";
    ReturnedArray = "returned-array", "TS8099", Error, "An array with no size is made, grown or used in a way that a kernel function's result cannot be.";
    GuardedGet = "guarded-get", "TS8099", Error, "A `Map` is read with `get` where no `has` guards it.";
    StageOperation = "stage-operation", "TS8099", Error, "An entry reaches an operation that its stage does not have.";
    StageLink = "stage-link", "TS8010", Error, "The locations of an entry clash, or a fragment input does not match the vertex output.";
    SharedCopy = "shared-copy", "TS8099", Error, "A write would be seen through a second holder in JavaScript, but not on a GPU.";
    Limit = "limit", "TS8099", Error, "The program is past one of the compiler's stated limits.";
    InternalError = "internal-error", "internal-error", Error, "The compiler failed. This is a fault of the compiler, not of the program.";
    RequireTier = "require-tier", "require-tier", Error, "A function cannot run on a tier that the project requires.";
    Race = "race", "race", Warning, "Two invocations of an entry reach one word, one of them writes it, and nothing orders them.";
    OutOfRange = "out-of-range", "out-of-range", Warning, "A checked run read or wrote outside an array or a texture.";
    NotFinite = "not-finite", "not-finite", Warning, "A checked run made a NaN or an infinity from finite operands.";
    NoGpuForm = "no-gpu-form", "no-gpu-form", Info, "A kernel function passes the proof, yet runs on the CPU.";
    FloatCancellation = "float-cancellation", "float-cancellation", Info, "Code recovers an `f32` rounding error, which GPU drivers fold to zero.";
    SharedObject = "shared-object", "shared-object", Info, "A write changes an object through a second name.";
    WrittenForCopies = "shared-object", "TS8099", Error, "A write changes an object through a second name, in code that may be written for copies.";
    NestedGrid = "nested-grid", "nested-grid", Hint, "Two nested loops over a grid give a GPU one invocation for each row.";
    NotPortable = "not-portable", "not-portable", Hint, "The reference compiler refuses this, or runs it on the CPU.";
    Unused = "unused", "unused", Hint, "A name is never used.";
    OldSpelling = "old-spelling", "old-spelling", Hint, "The spelling is withdrawn, and still works.";
}
