//! What other code may know of a declaration.

mod check;
mod check_struct;
mod enums;
mod factories;
mod fields;
mod global;
mod literals;
mod returned;
mod settle;
mod shape;
mod signature;

pub use self::check::{check_item, check_mention, instance_to_show, item_roots, needs_item_check, roots};
pub use self::enums::enum_members;
pub(crate) use self::factories::builds_this;
pub(crate) use self::fields::{Facts, FieldSlot, facts, field_slots, is_readonly_array, size_limits};
pub use self::fields::{Field, fields};
pub use self::global::{Global, GlobalKind, global, initializer};
pub(crate) use self::global::{declared_global, global_info, is_no_value};
pub(crate) use self::literals::structs_with_fields;
pub(crate) use self::returned::{NewArray, new_array, returned_array};
pub(crate) use self::settle::settled;
pub use self::shape::{Layer, Member, MemberKind, Shape, class_name, shape};
pub(crate) use self::shape::{header, written_instances};
pub(crate) use self::signature::Role;
pub use self::signature::{FunctionKind, Param, Signature, signature};
use crate::resolve::{Resolver, alias};
use crate::{Database, DefId, Ty};

/// The value of a whole literal, an integer module constant, an enum member, or arithmetic on those, written in the
/// declaration `within` outside any body.
pub fn integer_constant(db: &Database, within: DefId, expr: typeshade_syntax::ast::ExprId) -> Option<i64> {
    Resolver::quiet(db, within)?.constant(expr)?.integer()
}

/// The type that a class, an interface or an alias declares. A generic one gets `Error` for each argument.
pub fn declared_type(db: &Database, def: DefId) -> Ty {
    use typeshade_syntax::ast::DeclKind;
    match crate::db::declaration(db, def).map(|(_, decl)| &decl.kind) {
        Some(DeclKind::Struct(_)) => Ty::Struct(shape::template(db, def)),
        Some(DeclKind::Alias { .. }) => alias(db, def).as_ref().map_or(Ty::Error, |(ty, _)| ty.clone()),
        Some(DeclKind::Enum { .. }) => Ty::I32,
        _ => Ty::Error,
    }
}
