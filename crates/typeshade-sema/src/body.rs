//! The typed IR: the syntax tree of one [`Instance`], with side tables that say what each node means.

use std::ops::Index;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, FileId, Span, TextRange};
use typeshade_ir::{Builtin, Swizzle};
use typeshade_syntax::ast::{ExprId, ExprKind, FunctionId, Item, PatternId};

use crate::decl::Signature;
use crate::{Database, DefId, Instance, Query, StructTy, Ty};

/// Checks an instance.
pub fn body<'db>(db: &'db Database, instance: &Instance) -> &'db Body {
    static BODY: Query<Instance, Body> = Query::new("body", crate::infer::check_body);
    BODY.get(db, instance)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// `this`, in an instance member, a constructor or an instance field's initializer.
    pub this: Option<LocalId>,
    pub params: Vec<LocalId>,
    /// What a function returns (`Void` for a constructor), or the type that an initializer is converted to.
    pub result: Ty,
    /// Whether the end of the function's block can be reached. With an optional result, that returns an absent value.
    pub falls_off: bool,
    /// Those of local functions and arrows too.
    pub locals: Vec<Local>,
    /// Every local function and arrow, at any depth.
    pub closures: FxHashMap<FunctionId, Closure>,
    pub patterns: FxHashMap<PatternId, PatternInfo>,
    /// Reads of an optional that a test has narrowed, with the type that is left.
    pub narrowed: FxHashMap<ExprId, Ty>,
    /// Expressions whose value, once narrowed, is converted where it is used: to an optional or a wider one, from
    /// `f32` to `f64` (or a vector of them), or from a class to its base.
    pub converted: FxHashMap<ExprId, Ty>,
    /// The array with no size that a kernel function returns.
    pub output: Option<LocalId>,
    pub findings: Findings,
    /// Of a function. Whoever has the body anyway saves a query with it.
    pub signature: Signature,
    pub(crate) first_expr: u32,
    pub(crate) exprs: Vec<(Ty, Meaning)>,
}

/// What checking a declaration finds besides types.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// Empty unless [`Database::records_references`].
    pub references: Vec<Reference>,
    /// Interfaces, aliases and generic classes that it uses, which are checked only then.
    pub mentions: Vec<Mention>,
    /// Whether there is an error, even one that is not reported because broken text or an earlier error caused it.
    pub has_errors: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Mention {
    Struct(StructTy),
    Alias(DefId),
}

impl Mention {
    pub fn def(&self) -> DefId {
        match self {
            Self::Struct(strukt) => strukt.def,
            Self::Alias(def) => *def,
        }
    }
}

/// A use of a name.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// In the item of the declaration that was checked.
    pub range: TextRange,
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// Through any imports and re-exports.
    Def(DefId),
    /// A local, a parameter, a local function or a type parameter, by the range of its declaring name.
    Local(Span),
    /// By its dotted path.
    Namespace(FileId, SmolStr),
    /// A file, named by `import * as`.
    Module(FileId),
    Builtin(Builtin),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    pub name: SmolStr,
    /// Of the declaring name.
    pub range: TextRange,
    /// Where the name can be used.
    pub scope: TextRange,
    pub ty: Ty,
    pub kind: LocalKind,
    /// The local function or arrow that declares it, or `None` for the instance itself.
    pub owner: Option<FunctionId>,
    /// Whether anything but its declaration assigns it whole, or writes a part of a `const` that holds a value.
    pub is_reassigned: bool,
    pub is_read: bool,
    /// Whether it is a parameter of type `readonly T[]`.
    pub is_readonly: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LocalKind {
    Let,
    Const,
    Param(Qualifier),
    This,
    /// An open constant. It needs no variable: each read is a [`Meaning::Number`].
    Number(f64),
    /// A local function. It needs no variable.
    Function(FunctionId),
    /// A member of `Math`. It needs no variable.
    Math,
}

/// `@inout` or `inout<T>`, and so on. On a kernel function's array it is dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Qualifier {
    #[default]
    None,
    InOut,
    Out,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Closure {
    /// `None` for an arrow or `function` written as an argument.
    pub name: Option<SmolStr>,
    /// Those written. One that is an argument may have fewer than its callers pass.
    pub params: Vec<LocalId>,
    /// When it is `Void`, the value of an expression body or of a `return` is dropped.
    pub result: Ty,
    pub falls_off: bool,
    /// The outer variables that it uses, itself or through the local functions that it names, in declaration order.
    /// Function-typed parameters count, and locals that need no variable do not.
    pub captures: Vec<LocalId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PatternInfo {
    /// The type of the value that the pattern takes.
    pub ty: Ty,
    /// For a name.
    pub local: Option<LocalId>,
    /// For a pattern directly inside an object pattern, how its key is read, as for a member expression.
    pub member: Meaning,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// The syntax says it all: an operator, a list, an index, a `bool`, a `null`. Or the expression has an error, or
    /// is no value, as a callee and a namespace are not.
    ///
    /// The operands of an operator have the types that the core IR asks for once they are converted, except that a
    /// shift amount may be signed, and that `===`, `==` and `??` take optionals and `null`s as they are.
    Plain,
    /// A number known here, of the expression's type: a literal, an open constant, arithmetic on those or a cast of
    /// it, an enum member, a constant of `Math`, a string key's id, a sized array's length, a `case` label.
    /// The expression's parts are not to be read.
    Number(f64),
    Local(LocalId),
    /// A module constant, variable, resource or override, or a static field.
    Global(DefId),
    /// By its position in [`crate::decl::fields`]. Under `?.` the expression's type is the optional result, and so
    /// is that of every later link of the chain.
    Field(u32),
    Swizzle(Swizzle),
    /// `record.name`
    Element(u32),
    /// The `length` of an unsized array, or the `size` of a collection.
    Size,
    Accessor(Box<Accessor>),
    /// On a call or a `new`. A method's receiver is the object of the callee, and `super` there has the meaning of
    /// `this`. Omitted arguments take their defaults from the callee's own body, or are `undefined`.
    Call(Box<Callee>),
    /// For each property of an object literal, the field or record element that it sets; `None` for a spread,
    /// whose fields go to those of the same name.
    Object(Box<[Option<u32>]>),
    /// A module function, as an argument.
    Function(Box<Instance>),
    /// A local function by name, or one written in place, as an argument.
    Closure(FunctionId),
    Discard,
    /// The `_` of `_ = call()`.
    Ignored,
}

/// The halves that this use needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Accessor {
    pub get: Option<Instance>,
    pub set: Option<Instance>,
    pub is_static: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Callee {
    /// A module function, or a static method.
    Function(Instance),
    Method(Instance),
    /// The constructor is the nearest one in the class's chain, and takes the arguments.
    New {
        class: StructTy,
        constructor: Option<Instance>,
    },
    /// `super(…)`, with the nearest constructor above.
    Super(Option<Instance>),
    Closure(FunctionId),
    /// A function-typed parameter.
    Parameter(LocalId),
    /// For a `Member` built-in, the first operand is the object of the callee.
    Builtin(Builtin),
    /// A cast or a constructor of the call's type: `f32(x)`, `vec3(…)`, `mat2(…)`, `array<T, N>(…)`, `Math.fround(x)`.
    Construct,
    ArrayMethod(ArrayMethod),
    ArrayFunction(ArrayFunction),
    /// `new Float32Array(length)`, or with a `fill`, `new Array(length).fill(…)`.
    NewArray {
        length: ExprId,
        fill: Option<ExprId>,
    },
    /// `Array.from({ length }, …)`
    ArrayFrom,
    /// String arguments are labels, and have no type.
    Console,
    StructuredClone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayMethod {
    Map,
    ForEach,
    Some,
    Every,
    Reduce,
    FindIndex,
    FindLastIndex,
    IndexOf,
    LastIndexOf,
    Includes,
    Fill,
    Slice,
}

impl ArrayMethod {
    pub const ALL: [(&str, Self); 12] = [
        ("map", Self::Map),
        ("forEach", Self::ForEach),
        ("some", Self::Some),
        ("every", Self::Every),
        ("reduce", Self::Reduce),
        ("findIndex", Self::FindIndex),
        ("findLastIndex", Self::FindLastIndex),
        ("indexOf", Self::IndexOf),
        ("lastIndexOf", Self::LastIndexOf),
        ("includes", Self::Includes),
        ("fill", Self::Fill),
        ("slice", Self::Slice),
    ];

    pub const fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

/// The free functions over sized arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayFunction {
    Fill,
    Sum,
    Any,
    All,
    None,
    Zip,
}

impl Body {
    /// An argument without the withdrawn `ref(…)` around it. Any other call has a meaning of its own.
    pub fn without_ref(&self, item: &Item, arg: ExprId) -> ExprId {
        ref_operand(item, arg).filter(|_| *self.meaning(arg) == Meaning::Plain).unwrap_or(arg)
    }

    /// One with no code.
    pub(crate) fn empty() -> Self {
        Self {
            this: None,
            params: Vec::new(),
            result: Ty::Void,
            falls_off: true,
            locals: Vec::new(),
            closures: FxHashMap::default(),
            patterns: FxHashMap::default(),
            narrowed: FxHashMap::default(),
            converted: FxHashMap::default(),
            output: None,
            findings: Findings::default(),
            signature: Signature::NONE,
            first_expr: 0,
            exprs: Vec::new(),
        }
    }

    fn expr(&self, expr: ExprId) -> &(Ty, Meaning) {
        static UNCHECKED: (Ty, Meaning) = (Ty::Error, Meaning::Plain);
        let position = expr.into_raw().into_u32().wrapping_sub(self.first_expr);
        self.exprs.get(position as usize).unwrap_or(&UNCHECKED)
    }

    /// The type before narrowing and conversion. An expression of type `Error` is not to be lowered.
    pub fn ty(&self, expr: ExprId) -> &Ty {
        &self.expr(expr).0
    }

    /// The type after narrowing.
    pub fn narrowed_ty(&self, expr: ExprId) -> &Ty {
        self.narrowed.get(&expr).unwrap_or_else(|| self.ty(expr))
    }

    pub fn meaning(&self, expr: ExprId) -> &Meaning {
        &self.expr(expr).1
    }

    /// Of all its expressions.
    pub fn meanings(&self) -> impl Iterator<Item = &Meaning> {
        self.exprs.iter().map(|(_, meaning)| meaning)
    }
}

impl Index<LocalId> for Body {
    type Output = Local;

    fn index(&self, local: LocalId) -> &Local {
        &self.locals[local.0 as usize]
    }
}

/// The `place` of `ref(place)`, whatever `ref` names there.
pub(crate) fn ref_operand(item: &Item, arg: ExprId) -> Option<ExprId> {
    let ExprKind::Call { callee, args, .. } = &item[arg].kind else { return None };
    match (&item[*callee].kind, &args[..]) {
        (ExprKind::Name(name), &[place]) if name == "ref" => Some(place),
        _ => None,
    }
}
