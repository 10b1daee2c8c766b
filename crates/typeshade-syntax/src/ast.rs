//! The syntax tree.
//!
//! A file is a list of top-level [`Item`]s. Each owns its nodes and measures ranges from its own start, so an item
//! that an edit did not touch is equal to what it was, wherever it has moved.
//!
//! A form that the dialect refuses whatever it holds (`throw`, `typeof x`, a template with a value) is reported in
//! [`Item::diagnostics`] and left as a `Missing` node, which later phases pass over in silence.

use std::ops::{Index, Range};
use std::sync::Arc;

use la_arena::{Arena, Idx};
use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, ItemKey, TextRange};

pub type DeclId = Idx<Decl>;
pub type FunctionId = Idx<Function>;
pub type StmtId = Idx<Stmt>;
pub type ExprId = Idx<Expr>;
pub type TypeId = Idx<TypeExpr>;
pub type PatternId = Idx<Pattern>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceFile {
    pub text: Arc<str>,
    /// Where `"use typeshade"` stands, even when it is misplaced.
    pub directive: Option<TextRange>,
    /// In source order.
    pub items: Vec<PlacedItem>,
    /// Parse errors and findings on the directive, measured from the start of the file.
    pub diagnostics: Vec<Diagnostic<TextRange>>,
    /// Where there may be code that no item holds: around a parse error, and in the signatures of an overload.
    pub unread: Vec<TextRange>,
    /// What [`crate::reparse`] builds on.
    pub(crate) chunks: Vec<crate::file::Chunk>,
    /// Of each item in `items`.
    pub(crate) positions: rustc_hash::FxHashMap<ItemKey, u32>,
}

impl SourceFile {
    pub fn item(&self, key: ItemKey) -> Option<&PlacedItem> {
        self.items.get(self.position(key)? as usize)
    }

    /// The index of an item in [`Self::items`].
    pub fn position(&self, key: ItemKey) -> Option<u32> {
        self.positions.get(&key).copied()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlacedItem {
    /// Unique in the file.
    pub key: ItemKey,
    /// In the file, leading decorators included. The item's own ranges count from its start.
    pub range: TextRange,
    pub item: Arc<Item>,
}

/// One top-level statement.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item {
    /// What the statement declares: one for each name of `const a = 1, b = 2`, and none for a refused statement.
    pub roots: Vec<DeclId>,
    pub decls: Arena<Decl>,
    pub functions: Arena<Function>,
    pub stmts: Arena<Stmt>,
    pub exprs: Arena<Expr>,
    pub types: Arena<TypeExpr>,
    pub patterns: Arena<Pattern>,
    pub diagnostics: Vec<Diagnostic<TextRange>>,
    /// Where the text was repaired to be read. The checker reports nothing on the statements that these touch.
    pub broken: Vec<TextRange>,
}

/// An identifier. A private one keeps its `#`. The text is empty where the name is missing, as in `p.`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub text: SmolStr,
    pub range: TextRange,
}

/// A declaration at the top level, in a namespace, or as a member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decl {
    /// For a constructor, the keyword; for an import or a re-export, the specifier's value.
    pub name: Name,
    pub range: TextRange,
    /// The namespace, class, interface, enum or mixin function that holds it.
    pub parent: Option<DeclId>,
    pub modifiers: Modifiers,
    pub decorators: Vec<Decorator>,
    /// The indexes in [`Item::exprs`] of all the expressions inside it, which are allocated in one run.
    pub exprs: Range<u32>,
    pub kind: DeclKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub is_exported: bool,
    pub is_declared: bool,
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_readonly: bool,
    pub visibility: Visibility,
}

/// A `#name` is `Private`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Visibility {
    #[default]
    Public,
    Protected,
    Private,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeclKind {
    /// A function declaration, a `const` that holds a function, or a withdrawn call form. A call form such as
    /// `compute([64], f, { diagnostic: […] })` arrives as the decorators that it stands for.
    /// Overload signatures are dropped when their implementation follows.
    Function {
        function: FunctionId,
        call_form: Option<CallForm>,
    },
    /// A function whose whole body is `return class … {}`. `class` is a [`DeclKind::Struct`] of the same name.
    Mixin {
        base: Option<Name>,
        class: DeclId,
    },
    /// A `class`, an `interface`, or a `type` of an object literal.
    Struct(Struct),
    Alias {
        type_params: Vec<TypeParam>,
        ty: TypeId,
    },
    Enum {
        members: Vec<DeclId>,
    },
    EnumMember {
        value: Option<ExprId>,
    },
    /// `namespace A.B` is two of these, and the inner one is exported.
    Namespace {
        members: Vec<DeclId>,
    },
    Variable {
        is_const: bool,
        ty: Option<TypeId>,
        init: Option<ExprId>,
    },
    /// One name of `const { sqrt, abs: size } = source`.
    Destructured {
        source: ExprId,
        key: Name,
    },
    Import {
        names: Vec<ImportedName>,
        namespace: Option<Name>,
    },
    /// `export { a as b } from "…"`; or, with an empty [`Decl::name`], the local list `export { a as b }`.
    ExportList {
        names: Vec<ImportedName>,
    },
    /// `export * from "…"`, or `export * as alias from "…"`.
    ExportAll {
        alias: Option<Name>,
    },
    /// `"enable NAME"`, with NAME as the name.
    Enable,
    /// A parameter property is one of these too, placed where the constructor stands. It shares `ty` with the
    /// parameter, and has no `init`.
    Field {
        ty: Option<TypeId>,
        init: Option<ExprId>,
        is_optional: bool,
        is_parameter: bool,
    },
    /// Also a field that holds a function, and the method signature of an interface.
    Method {
        function: FunctionId,
        kind: MethodKind,
    },
    /// A declaration that was refused and reported. It binds its name, so that uses report nothing.
    Refused,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallForm {
    /// `vertex`, `fragment`, `compute`, `workgroup_size` or `numerics`.
    pub callee: Name,
    pub range: TextRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MethodKind {
    Method,
    /// A field that holds an arrow or a `function` expression.
    FieldFunction,
    Getter,
    Setter,
    Constructor,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Struct {
    pub form: StructForm,
    pub type_params: Vec<TypeParam>,
    pub extends: Vec<Heritage>,
    pub implements: Vec<TypeId>,
    pub members: Vec<DeclId>,
    /// Members that the dialect refuses in an `interface` or `type`. They are reported only if the type is used.
    pub refusals: Vec<Diagnostic<TextRange>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StructForm {
    Class,
    Interface,
    Alias,
}

/// `extends Base<T>`, or `extends Mixin(Base)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heritage {
    pub expr: ExprId,
    pub type_args: Vec<TypeId>,
}

/// In `a as b`, `a` is the original and `b` the alias. With no `as` the two are equal, ranges included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportedName {
    pub original: Name,
    pub alias: Name,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decorator {
    pub name: Name,
    /// `None` without parentheses.
    pub args: Option<Vec<ExprId>>,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeParam {
    pub name: Name,
    pub constraint: Option<TypeId>,
    pub default: Option<TypeId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub range: TextRange,
    pub type_params: Vec<TypeParam>,
    /// Without a `this` parameter.
    pub params: Vec<Param>,
    /// The parentheses and what they hold.
    pub params_range: TextRange,
    /// For `this: { new (): C }`, the type `C`.
    pub this_constructs: Option<TypeId>,
    pub result: Option<TypeId>,
    pub body: FunctionBody,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionBody {
    None,
    /// A [`StmtKind::Block`].
    Block(StmtId),
    Expr(ExprId),
}

/// A refused parameter (a rest, a pattern) has a [`TypeKind::Missing`] type, and keeps its names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub pattern: PatternId,
    pub range: TextRange,
    pub decorators: Vec<Decorator>,
    pub ty: Option<TypeId>,
    pub default: Option<ExprId>,
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub kind: PatternKind,
    pub range: TextRange,
}

/// A default or a rest element is reported, and what it binds is wrapped in `Refused`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatternKind {
    Name(SmolStr),
    Object(Vec<(Name, PatternId)>),
    /// `None` is a hole.
    Array(Vec<Option<PatternId>>),
    /// Binds the names of the inner pattern, with no type.
    Refused(PatternId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StmtKind {
    /// Also a `var`, which is reported and then read as a `let`.
    Let {
        is_const: bool,
        bindings: Box<[Binding]>,
    },
    /// A nested `function` (hoisted), or a `const` that holds one. `pattern` is a name.
    Function {
        pattern: PatternId,
        function: FunctionId,
        is_hoisted: bool,
    },
    Expr(ExprId),
    Block(Box<[StmtId]>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    While {
        condition: ExprId,
        body: StmtId,
    },
    /// `init` is a `Let` or an `Expr`.
    For {
        init: Option<StmtId>,
        condition: Option<ExprId>,
        update: Option<ExprId>,
        body: StmtId,
    },
    ForOf {
        is_const: bool,
        pattern: PatternId,
        source: ExprId,
        body: StmtId,
    },
    Switch {
        selector: ExprId,
        cases: Box<[Case]>,
    },
    Return(Option<ExprId>),
    Break,
    Continue,
    Empty,
    /// Broken or refused. It may have left the function, so nothing is concluded from its end being reached.
    Missing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    pub pattern: PatternId,
    pub ty: Option<TypeId>,
    pub init: Option<ExprId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// `None` for `default`.
    pub label: Option<ExprId>,
    /// From the keyword to the colon.
    pub head: TextRange,
    pub body: Vec<StmtId>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    pub kind: ExprKind,
    pub range: TextRange,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExprKind {
    Number(Number),
    Bool(bool),
    /// Also a template with no value.
    String(SmolStr),
    Null,
    /// `undefined`, `discard` and `_` too.
    Name(SmolStr),
    This,
    Super,
    Paren(ExprId),
    /// `is_optional` marks `?.`.
    Member {
        object: ExprId,
        name: Name,
        is_optional: bool,
    },
    Index {
        object: ExprId,
        index: ExprId,
        is_optional: bool,
    },
    Call {
        callee: ExprId,
        type_args: Box<[TypeId]>,
        args: Box<[ExprId]>,
    },
    New {
        callee: ExprId,
        type_args: Box<[TypeId]>,
        args: Box<[ExprId]>,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// For `[a, b] = …` the target is a `List`, in which a hole is a `Hole`.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    /// `++` or `--`, prefix or postfix. `op` is `Add` or `Subtract`.
    Step {
        op: BinaryOp,
        target: ExprId,
    },
    Sequence(Box<[ExprId]>),
    List(Box<[ExprId]>),
    Hole,
    /// `[...source]`, with no other element.
    SpreadList(ExprId),
    Object(Box<[Property]>),
    Function(FunctionId),
    /// `as T`, `<T>` or `satisfies T`; `ty` is `None` for `as const`.
    Claim {
        value: ExprId,
        ty: Option<TypeId>,
    },
    NonNull(ExprId),
    /// Broken or refused.
    Missing,
}

/// A numeric literal, without a sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// Whether it has a point or an exponent.
    pub is_float: bool,
}

// A literal is never NaN.
impl Eq for Number {}

/// In the shorthand `{ a }`, the value is a `Name` with the range of the key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Property {
    /// The key is an identifier, a string, or a number written as JavaScript prints it.
    Named {
        key: Name,
        value: ExprId,
    },
    Computed {
        key: ExprId,
        value: ExprId,
    },
    Spread(ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Plus,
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
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    /// `>>>`
    LogicalShift,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    /// `===`
    Equal,
    /// `!==`
    NotEqual,
    /// `==`
    LooseEqual,
    /// `!=`
    LooseNotEqual,
    And,
    Or,
    /// `??`
    Coalesce,
}

impl BinaryOp {
    pub const fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "**",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::BitXor => "^",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::LogicalShift => ">>>",
            Self::Less => "<",
            Self::LessEqual => "<=",
            Self::Greater => ">",
            Self::GreaterEqual => ">=",
            Self::Equal => "===",
            Self::NotEqual => "!==",
            Self::LooseEqual => "==",
            Self::LooseNotEqual => "!=",
            Self::And => "&&",
            Self::Or => "||",
            Self::Coalesce => "??",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeExpr {
    pub kind: TypeKind,
    pub range: TextRange,
}

/// Types are never reported by the parser, since an unused `interface` or `type` may hold anything.
/// Parentheses, tuple labels and `readonly` are dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// A single name. Keywords such as `number`, `void`, `null` and `undefined` are names here.
    Name {
        name: SmolStr,
        args: Box<[TypeId]>,
    },
    /// `a.b.C<T>`, with two segments or more.
    Path {
        segments: Box<[Name]>,
        args: Box<[TypeId]>,
    },
    /// With its sign.
    Number(Number),
    String(SmolStr),
    Bool(bool),
    This,
    /// `T[]` or `readonly T[]`
    Array {
        element: TypeId,
        is_readonly: bool,
    },
    Tuple(Box<[TypeId]>),
    Union(Box<[TypeId]>),
    Intersection(Box<[TypeId]>),
    /// An inline `{ … }`, with those members that are plain properties.
    Object(Box<[(Name, TypeId)]>),
    /// Its body is [`FunctionBody::None`].
    Function(FunctionId),
    UniqueSymbol,
    /// `value is T`
    Predicate,
    /// Valid TypeScript with no meaning here, described for a message: "a mapped type", "a rest element".
    Other(&'static str),
    /// Broken or refused, and already reported.
    Missing,
}

macro_rules! index_item {
    ($($field:ident: $node:ty),*) => {$(
        impl Index<Idx<$node>> for Item {
            type Output = $node;

            fn index(&self, id: Idx<$node>) -> &$node {
                &self.$field[id]
            }
        }
    )*};
}

index_item!(decls: Decl, functions: Function, stmts: Stmt, exprs: Expr, types: TypeExpr, patterns: Pattern);

impl Item {
    /// The expression inside any parentheses.
    pub fn unparenthesized(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Paren(inner) = self[expr].kind {
            expr = inner;
        }
        expr
    }

    /// The expression inside any parentheses, `as`, `satisfies` and `!`, none of which computes anything.
    pub fn bare(&self, mut expr: ExprId) -> ExprId {
        while let ExprKind::Paren(inner) | ExprKind::NonNull(inner) | ExprKind::Claim { value: inner, .. } =
            self[expr].kind
        {
            expr = inner;
        }
        expr
    }

    /// The name that a pattern binds, if it is just a name.
    pub fn pattern_name(&self, pattern: PatternId) -> Option<&SmolStr> {
        match &self[pattern].kind {
            PatternKind::Name(name) => Some(name),
            _ => None,
        }
    }
}

impl Decl {
    pub fn function(&self) -> Option<FunctionId> {
        match self.kind {
            DeclKind::Function { function, .. } | DeclKind::Method { function, .. } => Some(function),
            _ => None,
        }
    }

    pub fn decorator(&self, name: &str) -> Option<&Decorator> {
        self.decorators.iter().find(|decorator| decorator.name.text == name)
    }

    /// Whether it has a stage decorator.
    pub fn is_entry(&self) -> bool {
        self.decorators.iter().any(|it| matches!(it.name.text.as_str(), "vertex" | "fragment" | "compute"))
    }
}
