//! What a host sees of a module.

use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_diagnostics::Span;

use crate::{Expr, FunctionId, GlobalId, Type};

#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    /// The exported name, which a re-export may have changed.
    pub name: SmolStr,
    /// The name in the declaration.
    pub origin: Span,
    pub kind: ExportKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExportKind {
    /// A plain function, a kernel function or an entry. `params` has one shape for each parameter.
    Function {
        id: FunctionId,
        params: Vec<HostParam>,
        result: HostShape,
    },
    /// An open constant has type `f64` here, so that the host gets the number as written.
    Constant {
        value: Expr,
        shape: HostShape,
    },
    Enum {
        members: Vec<(SmolStr, i32)>,
    },
    Type {
        ty: Type,
        shape: HostShape,
    },
    /// Only a module that is linked for a host has one. Any other has a `Type`.
    Class(Arc<HostClass>),
    /// A uniform or a storage buffer.
    Binding(GlobalId),
    /// Nothing that a host can use, and why: "it is generic".
    Opaque {
        reason: &'static str,
        is_function: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostParam {
    pub shape: HostShape,
    /// Whether it is marked `@inout` or `@out`.
    pub is_qualified: bool,
    /// A function with no parameters that gives the value of an omitted argument.
    pub default: Option<FunctionId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostClass {
    pub ty: Type,
    pub shape: HostShape,
    pub is_abstract: bool,
    /// The names in the declarations of its bases, the nearest first.
    pub bases: Vec<Span>,
    /// One for each field of `ty`.
    pub fields: Vec<HostField>,
    /// The constructor, and each public member that is no field of an instance. Inherited ones are among them.
    pub members: Vec<HostMember>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostField {
    /// A private name keeps its `#`.
    pub name: SmolStr,
    pub origin: Span,
    pub is_public: bool,
    pub is_readonly: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostMember {
    pub name: SmolStr,
    pub origin: Span,
    pub role: MemberRole,
    pub is_static: bool,
    pub is_abstract: bool,
    pub offer: MemberOffer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberRole {
    Constructor,
    Method,
    Getter,
    Setter,
    /// A static field, or a field that holds a function.
    Field,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MemberOffer {
    Method(HostMethod),
    /// A static field.
    Value(GlobalId, HostShape),
    /// As [`ExportKind::Opaque`].
    Opaque(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct HostMethod {
    /// `None` where only the classes below have the code. The module lacks a function that has an error.
    pub id: Option<FunctionId>,
    /// The name and the type of each of `params`. `this` is not among them.
    pub declared: Vec<(SmolStr, Type)>,
    pub params: Vec<HostParam>,
    pub result: (Type, HostShape),
    pub returns_this: bool,
}

/// What a [`Type`] no longer says about the host's form of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostShape {
    /// The type says it all, at every depth.
    Plain,
    /// A `u32` that the host sees as the string at that position.
    Key(Arc<[SmolStr]>),
    /// An array that the host sees as an object with these keys.
    Record(Arc<[SmolStr]>, Box<HostShape>),
    Array(Box<HostShape>),
    /// One for each field.
    Struct(Vec<HostShape>),
    /// The key, and the value of a `Map`.
    Collection(Box<HostShape>, Box<HostShape>),
    /// An optional, which has no host form.
    Optional,
}
