//! What a name means at the top level of a file, in a namespace, or as an export.

use smol_str::SmolStr;
use typeshade_diagnostics::FileId;
use typeshade_syntax::ast::{ExprId, StructForm};

use crate::{Db, DefId};

/// What a name leads to, after any imports.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Def(DefId, DefKind),
    /// By its dotted path.
    Namespace(FileId, SmolStr),
    Module(FileId),
    /// A member of `Math`, under a short name.
    Math(SmolStr),
    /// Its declaration or import has been reported.
    Refused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DefKind {
    Function,
    Mixin,
    Struct(StructForm),
    Alias,
    Enum,
    /// A constant, a module variable, a resource or an override.
    Variable,
}

/// Values and types have separate names. A class, an enum and a namespace are both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Type,
}

/// What `name` means in the declaration `within`, leaving aside locals, type parameters and built-ins.
pub fn lookup(_db: &dyn Db, _within: DefId, _space: Space, _name: &str) -> Option<Symbol> {
    todo!()
}

/// What `name` means after `container.`, for a namespace or a module.
pub fn member(_db: &dyn Db, _container: &Symbol, _space: Space, _name: &str) -> Option<Symbol> {
    todo!()
}

/// What `a` or `a.b.c` means as a value in the declaration `within`, which holds the expression.
pub fn lookup_path(_db: &dyn Db, _within: DefId, _path: ExprId) -> Option<Symbol> {
    todo!()
}

/// Everything that a file exports, in source order, with what arrives by `export *` last.
pub fn exports(_db: &dyn Db, _file: FileId) -> Vec<(SmolStr, Symbol)> {
    todo!()
}

/// Every declaration of a file, in source order, with those inside namespaces, classes and enums.
pub fn declarations(_db: &dyn Db, _file: FileId) -> Vec<DefId> {
    todo!()
}

/// The name of a declaration after those of its namespaces and class: `Grid.Cell.index`.
pub fn qualified_name(_db: &dyn Db, _def: DefId) -> &SmolStr {
    todo!()
}
