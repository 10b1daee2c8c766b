//! What a host sees of a module.

use std::sync::Arc;

use smol_str::SmolStr;
use typeshade_diagnostics::Span;

use crate::{Expr, FunctionId, Type};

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
