//! The core IR: small, monomorphic, first-order and structured.
//!
//! Classes, generics, closures, optionals, string keys, array methods and patterns are gone from it. Analyses, back
//! ends and the interpreter read nothing else. Operands and arguments are evaluated left to right, once.
//!
//! A module has two states. As lowered, an object that is bound, passed or stored may be *shared*, as in JavaScript.
//! The object pass of `typeshade-analysis` makes it *strict*: every binding, store and `Value` argument copies, and
//! only reference parameters reach another variable. Everything after that pass takes a strict module.

pub mod build;
mod builtin;
mod function;
mod host;
mod module;
mod stage;
mod types;
mod visit;

pub use builtin::{Builtin, BuiltinClass};
pub use definitions::Definitions;
pub use function::*;
pub use host::*;
pub use module::*;
pub use stage::{STAGE_VALUES, StageValue};
pub use types::*;
pub use visit::{Child, Node};
mod definitions;
pub mod eval;
pub mod fold;
pub mod layout;
pub mod plan;
pub mod print;
pub mod reserved;
pub mod value;
