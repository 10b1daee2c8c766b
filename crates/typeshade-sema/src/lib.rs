//! Modules, names and types: the typed IR of each file, and its lowering to core IR.
//!
//! Everything is a [`Query`] on plain ids. A body reads another declaration only through the small queries of
//! [`decl`] and [`scope`], never through its syntax, so an edit in one body leaves the others' results in place.
//!
//! A generic function, and a method for each class that inherits it, is checked once for each [`Instance`].

pub mod body;
pub mod db;
pub mod decl;
mod infer;
pub mod limits;
pub mod lower;
mod resolve;
pub mod scope;
pub mod spelling;
pub mod stdlib;
pub mod surface;
pub mod ty;

pub use db::{Database, DefId, Imports, Query};
pub use infer::{GLOBAL_CONSTANTS, MATH_CONSTANTS, MATH_FUNCTIONS};
pub use resolve::{TYPE_NAMES, numeric_type};
pub use ty::{Instance, StructTy, Ty};
