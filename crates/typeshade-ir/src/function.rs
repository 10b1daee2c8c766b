//! Functions, statements and expressions.

use std::ops::Index;

use smol_str::SmolStr;
use typeshade_diagnostics::Span;

use crate::{Builtin, FunctionId, GlobalId, Scalar, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// The preferred name in generated code, such as `Pair_f32_swap`. Back ends make it legal and unique.
    pub name: SmolStr,
    /// The name for messages, such as `Pair.swap`.
    pub display_name: SmolStr,
    pub kind: FunctionKind,
    pub params: Vec<Param>,
    pub result: Type,
    /// Indexed by [`LocalId`]. Each is declared once: by a parameter or by one `Let`.
    pub locals: Vec<Local>,
    pub body: Block,
    /// The function's name in the source.
    pub origin: Span,
    /// The whole declaration.
    pub extent: Span,
    /// Whether the checker found an error in it. It may then hold `Invalid` nodes, and is not proved.
    pub has_errors: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Plain,
    /// Returns a new object.
    Constructor,
    /// Described by an [`crate::Entry`].
    Entry,
    /// Exported, with an unsized array or a storage texture among its parameters, or an unsized array as its result.
    /// `workgroup_size` is the extent of its decorator, with the decorator's span.
    Kernel {
        workgroup_size: Option<(u32, Span)>,
        output: Option<Output>,
    },
    /// Only a host runs it: see [`OutputKind::Made`].
    ArrayStart,
}

/// The unsized array that a kernel function returns. It is a parameter here, and the function's `result` is `Void`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    pub array: LocalId,
    pub kind: OutputKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// One of the author's parameters. The other kinds follow those.
    Parameter,
    Made {
        /// Gives a struct of the length, and of the value that every element starts with. It has one parameter for each
        /// of the author's: that of an array is its length.
        start: FunctionId,
        /// Where some struct elements may keep that one object: a last parameter, with a 1 for each that does not.
        marks: Option<LocalId>,
    },
    /// It starts empty, and has room for every push.
    Grown {
        /// Whether every push adds the same object.
        is_one_object: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    /// Not unique: an inner name may hide an outer one.
    pub name: SmolStr,
    pub ty: Type,
    pub kind: LocalKind,
    /// Whether the compiler made it up, so that messages should not name it.
    pub is_hidden: bool,
    pub origin: Span,
}

/// A local that stood for a place, and that a strict function has lost. Only a debugger wants it.
#[derive(Clone, Debug, PartialEq)]
pub struct SecondName {
    pub local: Local,
    /// Its indexes keep their values while the name is in scope.
    pub place: Expr,
    pub declaration: Span,
    /// The origin of the statement that follows the declaration.
    pub before: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    /// Never assigned whole. Its parts may be written.
    Const,
    Let,
    Param,
    /// Stands for the place that initializes it, whose indexes are evaluated once, whatever its type and whatever
    /// the `objects` setting. A strict module has none.
    Place,
    /// The array that a loop walks. As in JavaScript, the loop sees writes into it, and keeps it when its holder gets
    /// another. Where objects are values it is a `Place`. A strict module has none.
    Walked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    pub local: LocalId,
    pub passing: Passing,
}

/// How an argument reaches a function. In a strict module the argument of any but `Value` is a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    /// A copy, which the function may write. Textures and samplers are passed so.
    Value,
    /// The caller's place, which may be written. Also a kernel function's unsized arrays and collections.
    InOut,
    /// As `InOut`, and the function assigns it before reading it.
    Out,
    /// The caller's place, only read: for what cannot be copied, or must see writes made during the call.
    Borrowed,
    /// An unsized array whose type promises that nothing writes it. A strict module has `InOut`.
    ReadOnly,
    /// A plain parameter that holds an object. A strict module has none.
    Shared,
    /// `this`. A strict module has none.
    Receiver,
    /// A variable that a closure uses. A strict module has none.
    Capture,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub origin: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StmtKind {
    /// With no `init` the local starts at zero, and counts as unassigned.
    Let {
        local: LocalId,
        init: Option<Expr>,
    },
    /// `target` is a place. Its indexes are evaluated first, then its old value if there is an `op`, then `value`.
    /// `x++` is `x += 1`.
    Assign {
        target: Expr,
        op: Option<BinaryOp>,
        value: Expr,
    },
    /// Evaluates an expression for its effects.
    Evaluate(Expr),
    Block(Block),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    Switch {
        selector: Expr,
        cases: Vec<Case>,
    },
    Loop(Box<Loop>),
    /// Leaves the nearest loop or `switch`.
    Break,
    Continue,
    Return(Option<Expr>),
    Discard,
    /// What could not be lowered. It may have assigned anything, or left the function.
    Invalid,
}

/// No case falls through, and the `break` that ends one in the source is dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// Empty for `default`.
    pub labels: Vec<Literal>,
    pub body: Block,
}

/// `for (init; condition; update) body`. A `for…of` or an array method counts with a hidden local.
#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    pub form: LoopForm,
    pub init: Block,
    pub condition: Option<Expr>,
    pub update: Block,
    pub body: Block,
    /// From the keyword to the closing parenthesis; for a method, the receiver and the method's name.
    pub header: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopForm {
    For,
    While,
    ForOf,
    /// An array method, by name.
    Method(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub origin: Span,
}

/// A *place* is a `Local` or a `Global` under any `Field`s, `Index`es and `Swizzle`s.
///
/// There is no implicit conversion, except that `+ - * / %` take a scalar beside a vector of it, and `*` has the
/// matrix forms. A shift amount is a `u32`, or a vector of them.
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Literal(Literal),
    Local(LocalId),
    Global(GlobalId),
    Field(Box<Expr>, u32),
    /// Of an array, a vector or a matrix, by an `i32` or a `u32`.
    Index(Box<Expr>, Box<Expr>),
    Swizzle(Box<Expr>, Swizzle),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Condition, then, otherwise. Only the chosen arm is evaluated.
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// To another scalar type, component by component; or a matrix cut to its upper left.
    Convert(Box<Expr>),
    /// With no parts, zero. A struct takes its fields and an array its elements. A vector takes one scalar for all,
    /// or scalars and vectors; a matrix its columns, or all its scalars.
    Construct(Vec<Expr>),
    /// One argument for each parameter.
    Call(FunctionId, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    Console(Box<Console>),
    /// A new object. A strict module has none, since there every binding copies.
    Copy(CopyDepth, Box<Expr>),
    /// Runs the statements, which never jump out of it, and then gives the value.
    Block(Block, Box<Expr>),
    /// What had an error.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyDepth {
    /// The objects inside stay shared.
    Shallow,
    Deep,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Console {
    pub method: SmolStr,
    /// For each written argument, its text if it is a string; `values` has the others, in order.
    pub labels: Vec<Option<SmolStr>>,
    pub values: Vec<Expr>,
}

/// Compares by bits, so that 0 and -0 differ and a NaN equals itself.
#[derive(Clone, Copy, Debug)]
pub enum Literal {
    Bool(bool),
    I32(i32),
    U32(u32),
    F32(f32),
    F64(f64),
}

impl Literal {
    /// `value` as a `scalar`: rounded for `f32`, truncated and saturated for an integer.
    pub fn of(scalar: Scalar, value: f64) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(value != 0.0),
            Scalar::I32 => Self::I32(value as i32),
            Scalar::U32 => Self::U32(value as u32),
            Scalar::F32 => Self::F32(value as f32),
            Scalar::F64 => Self::F64(value),
        }
    }

    pub const fn scalar(self) -> Scalar {
        match self {
            Self::Bool(_) => Scalar::Bool,
            Self::I32(_) => Scalar::I32,
            Self::U32(_) => Scalar::U32,
            Self::F32(_) => Scalar::F32,
            Self::F64(_) => Scalar::F64,
        }
    }

    /// Exact for every type.
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Bool(value) => f64::from(value),
            Self::I32(value) => f64::from(value),
            Self::U32(value) => f64::from(value),
            Self::F32(value) => f64::from(value),
            Self::F64(value) => value,
        }
    }

    /// Its bits in a buffer. A double is rounded.
    pub fn word(self) -> u32 {
        match self {
            Self::Bool(value) => value.into(),
            Self::I32(value) => value.cast_unsigned(),
            Self::U32(value) => value,
            Self::F32(value) => value.to_bits(),
            Self::F64(value) => (value as f32).to_bits(),
        }
    }

    pub const fn from_word(scalar: Scalar, word: u32) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool(word != 0),
            Scalar::I32 => Self::I32(word.cast_signed()),
            Scalar::U32 => Self::U32(word),
            Scalar::F32 | Scalar::F64 => Self::F32(f32::from_bits(word)),
        }
    }

    pub fn as_integer(self) -> Option<i64> {
        self.scalar().is_integer().then(|| self.as_f64() as i64)
    }
}

impl PartialEq for Literal {
    fn eq(&self, other: &Self) -> bool {
        self.scalar() == other.scalar() && self.as_f64().to_bits() == other.as_f64().to_bits()
    }
}

impl Eq for Literal {}

/// One to four component positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Swizzle {
    lanes: [u8; 4],
    count: u8,
}

impl Swizzle {
    /// Takes the first four of `lanes`.
    pub fn new(lanes: impl IntoIterator<Item = u8>) -> Self {
        let mut swizzle = Self { lanes: [0; 4], count: 0 };
        for (slot, lane) in swizzle.lanes.iter_mut().zip(lanes) {
            *slot = lane;
            swizzle.count += 1;
        }
        swizzle
    }

    pub fn lanes(&self) -> &[u8] {
        &self.lanes[..usize::from(self.count)]
    }
}

impl std::fmt::Display for Swizzle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.lanes().iter().try_for_each(|&lane| f.write_str(["x", "y", "z", "w"][usize::from(lane & 3)]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Not,
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// Also on `bool`s, with both sides evaluated.
    BitAnd,
    /// Also on `bool`s, with both sides evaluated.
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
    /// Short-circuits.
    And,
    /// Short-circuits.
    Or,
}

impl BinaryOp {
    /// The spelling in WGSL and GLSL.
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::And => "&&",
            Self::Or => "||",
        }
    }

    pub const fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual | Self::Equal | Self::NotEqual)
    }
}

/// What a place starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Local(LocalId),
    Global(GlobalId),
}

impl Root {
    pub const fn local(self) -> Option<LocalId> {
        if let Self::Local(local) = self { Some(local) } else { None }
    }
}

impl Expr {
    pub const fn new(kind: ExprKind, ty: Type, origin: Span) -> Self {
        Self { kind, ty, origin }
    }

    pub const fn literal(literal: Literal, origin: Span) -> Self {
        Self::new(ExprKind::Literal(literal), Type::Scalar(literal.scalar()), origin)
    }

    pub const fn zero(ty: Type, origin: Span) -> Self {
        Self::new(ExprKind::Construct(Vec::new()), ty, origin)
    }

    pub const fn invalid(origin: Span) -> Self {
        Self::new(ExprKind::Invalid, Type::Invalid, origin)
    }

    /// Moves the expression out, and leaves an invalid one.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::invalid(self.origin))
    }

    /// Field `index` of this struct.
    pub fn field(self, index: u32) -> Self {
        let ty = match &self.ty {
            Type::Struct(strukt) => strukt.fields.get(index as usize).map_or(Type::Invalid, |field| field.ty.clone()),
            _ => Type::Invalid,
        };
        let origin = self.origin;
        Self::new(ExprKind::Field(Box::new(self), index), ty, origin)
    }

    /// Element `index` of this array, vector or matrix.
    pub fn at(self, index: Self) -> Self {
        let (ty, origin) = (self.ty.element().unwrap_or(Type::Invalid), self.origin);
        Self::new(ExprKind::Index(Box::new(self), Box::new(index)), ty, origin)
    }

    /// `self op right`, for operands that are scalars or vectors.
    pub fn binary(self, op: BinaryOp, right: Self) -> Self {
        let wider =
            if matches!(right.ty, Type::Vector(..)) && matches!(self.ty, Type::Scalar(_)) { &right } else { &self };
        let ty = match wider.ty {
            Type::Vector(_, size) if op.is_comparison() => Type::Vector(Scalar::Bool, size),
            _ if op.is_comparison() => Type::BOOL,
            _ => wider.ty.clone(),
        };
        let origin = self.origin;
        Self::new(ExprKind::Binary(op, Box::new(self), Box::new(right)), ty, origin)
    }

    /// This expression as a `ty`.
    pub fn convert(self, ty: Type) -> Self {
        let origin = self.origin;
        if self.ty == ty { self } else { Self::new(ExprKind::Convert(Box::new(self)), ty, origin) }
    }

    /// What a field, an element or a swizzle is a part of.
    pub fn whole(&self) -> Option<&Self> {
        match &self.kind {
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) | ExprKind::Swizzle(whole, _) => Some(whole),
            _ => None,
        }
    }

    /// The root, if this is a place.
    pub fn root(&self) -> Option<Root> {
        match std::iter::successors(Some(self), |expr| expr.whole()).last()?.kind {
            ExprKind::Local(local) => Some(Root::Local(local)),
            ExprKind::Global(global) => Some(Root::Global(global)),
            _ => None,
        }
    }
}

impl Stmt {
    pub const fn new(kind: StmtKind, origin: Span) -> Self {
        Self { kind, origin }
    }
}

impl Function {
    pub fn is_kernel(&self) -> bool {
        matches!(self.kind, FunctionKind::Kernel { .. })
    }

    pub const fn output(&self) -> Option<Output> {
        if let FunctionKind::Kernel { output, .. } = self.kind { output } else { None }
    }

    pub fn grown_array(&self) -> Option<LocalId> {
        self.output().filter(|it| matches!(it.kind, OutputKind::Grown { .. })).map(|it| it.array)
    }

    /// Adds a hidden local. The caller declares it.
    pub fn add_local(&mut self, name: impl Into<SmolStr>, ty: Type, kind: LocalKind, origin: Span) -> LocalId {
        self.locals.push(Local { name: name.into(), ty, kind, is_hidden: true, origin });
        LocalId(self.locals.len() as u32 - 1)
    }

    pub fn read(&self, local: LocalId, origin: Span) -> Expr {
        Expr::new(ExprKind::Local(local), self[local].ty.clone(), origin)
    }
}

impl Index<LocalId> for Function {
    type Output = Local;

    fn index(&self, local: LocalId) -> &Local {
        &self.locals[local.0 as usize]
    }
}
