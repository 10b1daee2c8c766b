//! Modules, names and types: the typed IR of each file, and its lowering to core IR.
//!
//! Everything is a salsa query on plain ids. A body reads another declaration only through the small queries of
//! [`decl`] and [`scope`], never through its syntax, so an edit in one body leaves the others' results in place.
//!
//! A generic function, and a method for each class that inherits it, is checked once for each [`Instance`].

pub mod body;
pub mod db;
pub mod decl;
pub mod scope;
pub mod ty;

pub use db::{Database, Db, DefId, Imports};
pub use ty::{Instance, StructTy, Ty};
pub mod link;
pub mod lower;
pub mod spelling;
pub mod stdlib;
pub mod surface;
