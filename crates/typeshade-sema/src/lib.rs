//! Modules, names and types: the typed IR of each file, and its lowering to core IR.
//!
//! Everything is a salsa query on plain ids. A body reads another declaration only through the small queries of
//! [`decl`] and [`scope`], never through its syntax, so an edit in one body leaves the others' results in place.
//!
//! A generic function, and a method for each class that inherits it, is checked once for each [`Instance`].

pub mod body;
pub mod db;
pub mod decl;
mod infer;
pub mod limits;
pub mod link;
pub mod lower;
mod resolve;
pub mod scope;
pub mod spelling;
pub mod stdlib;
pub mod surface;
pub mod ty;

pub use db::{Database, Db, DefId, Imports};
pub use infer::{GLOBAL_CONSTANTS, MATH_CONSTANTS, MATH_FUNCTIONS};
pub use resolve::{TYPE_NAMES, numeric_type};
pub use ty::{Instance, StructTy, Ty};

/// Runs a query that may ask for others of its kind without a bound, as a long chain of aliases or of inferred results
/// makes it. One declaration is only as deep as the parser's limits allow, and that fits the room that is kept.
pub(crate) fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    let size = typeshade_syntax::stack_size();
    stacker::maybe_grow(size / 4, size, run)
}
