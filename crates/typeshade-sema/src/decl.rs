//! What other code may know of a declaration.

use smol_str::SmolStr;
use typeshade_diagnostics::{Diagnostic, FileId};
use typeshade_ir::{Access, Slot};
use typeshade_syntax::ast::{ExprId, MethodKind, StructForm, Visibility};

use crate::body::{Findings, Mention, Qualifier};
use crate::{Db, DefId, Instance, StructTy, Ty};

/// The instances that are checked whether or not anything calls them: each function that is not generic, each
/// initializer, and each member of a class that is not generic, for that class. In source order.
pub fn roots(_db: &dyn Db, _file: FileId) -> &[Instance] {
    todo!()
}

/// The findings of a file that belong to no body of [`roots`]: on its text, imports, names, classes and enums,
/// and the unknown names in its generics.
pub fn check_declarations(_db: &dyn Db, _file: FileId) -> (Vec<Diagnostic>, Vec<Mention>) {
    todo!()
}

/// Checks a type that is checked only once something uses it.
pub fn check_mention<'db>(_db: &'db dyn Db, _mention: &Mention) -> &'db Findings {
    todo!()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    pub params: Vec<Param>,
    /// `None` when it is inferred: see [`crate::body::Body::result`].
    pub result: Option<Ty>,
    pub kind: FunctionKind,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: SmolStr,
    /// With `undefined`, for `x?: T`.
    pub ty: Ty,
    pub qualifier: Qualifier,
    /// Whether it has a default or a `?`.
    pub can_omit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Plain,
    Entry,
    Kernel,
}

pub fn signature<'db>(_db: &'db dyn Db, _instance: &Instance) -> &'db Signature {
    todo!()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Global {
    pub kind: GlobalKind,
    /// For an open constant, the type that it has when nothing decides.
    pub ty: Ty,
}

/// The initializer, if there is one, is typed in the body of [`initializer`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GlobalKind {
    /// It is never a [`crate::body::Meaning::Global`]: each read is a number.
    OpenConstant {
        value: f64,
        is_float: bool,
    },
    Constant,
    /// A static field that is not open. It is a variable if the program writes it, and a constant otherwise.
    Static,
    Private,
    Workgroup,
    Override,
    /// A slot is here only when the legacy form names one. That form's initializer is not typed.
    Uniform(Option<Slot>),
    Storage(Option<Slot>, Access),
    Handle,
    /// Reported; or no value at all, as a `unique symbol` and an applied mixin are not.
    Refused,
}

/// Describes a top-level variable or a static field.
pub fn global(_db: &dyn Db, _def: DefId) -> Global {
    todo!()
}

/// The instance whose body types the initializer of a top-level variable or a static field.
pub fn initializer(_db: &dyn Db, _def: DefId) -> Instance {
    todo!()
}

/// The value of a whole literal, an integer module constant, an enum member, or arithmetic on those, written in the
/// declaration `within` outside any body.
pub fn integer_constant(_db: &dyn Db, _within: DefId, _expr: ExprId) -> Option<i64> {
    todo!()
}

/// The members of an enum, with their values.
pub fn enum_members(_db: &dyn Db, _def: DefId) -> &[(SmolStr, DefId, i32)] {
    todo!()
}

/// The type that a class, an interface or an alias declares. A generic one gets `Error` for each argument.
pub fn declared_type(_db: &dyn Db, _def: DefId) -> Ty {
    todo!()
}

/// The members of a struct type, without their types.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub form: StructForm,
    /// From the first base to the type itself, with mixins spliced in.
    pub layers: Vec<Layer>,
    pub is_abstract: bool,
    /// Whether a base is unknown, so that it may have other members.
    pub is_incomplete: bool,
}

/// One declaration in a chain of `extends`.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub ty: StructTy,
    /// In written order. For any of them `Instance::member(member.def, concrete_class)` gives the body; for a field
    /// that is the body of its initializer.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// A private name keeps its `#`.
    pub name: SmolStr,
    pub def: DefId,
    pub kind: MemberKind,
    pub visibility: Visibility,
    pub is_static: bool,
    pub is_abstract: bool,
    pub is_readonly: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberKind {
    Field { has_initializer: bool, is_optional: bool, is_parameter: bool },
    Function(MethodKind),
    Refused,
}

pub fn shape<'db>(_db: &'db dyn Db, _ty: &StructTy) -> &'db Shape {
    todo!()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// A private name keeps its `#`.
    pub name: SmolStr,
    /// The first declaration.
    pub def: DefId,
    pub ty: Ty,
    pub visibility: Visibility,
}

/// The instance fields, in layout order. A struct that holds itself or is too large has fields of type `Error`,
/// so following them always ends.
pub fn fields<'db>(_db: &'db dyn Db, _ty: &StructTy) -> &'db [Field] {
    todo!()
}
