//! From the typed IR to the core IR.
//!
//! One query makes one function, named by a key: an instance, and the functions that are handed to it. It reads
//! other declarations through their signatures, so an edit in one body leaves its callers as they are.
//!
//! Lowering never decides who shares an object. `const q = xs[0]` stays a plain binding for the object pass to resolve.

mod array;
mod assign;
mod builtin;
mod call;
mod class;
mod closure;
mod context;
mod expr;
mod function;
mod global;
mod kernel;
mod key;
mod member;
mod names;
mod optional;
mod output;
mod returns;
mod stmt;
mod types;

use std::sync::Arc;

use typeshade_diagnostics::{Diagnostic, Span};
use typeshade_ir::{self as ir, OrderedMap, OrderedSet};

pub use global::{LoweredGlobal, global_with_id, lowered_global};
pub use key::{Callable, Code, FunctionRef, Key};
pub use names::{identifier, instance_label};
pub(crate) use returns::result_type;
pub use types::{host_shape, lower_type};

use crate::{Database, DefId, Instance, Query, StructTy};

/// The id of an instance that takes no function.
pub fn function_id(instance: &Instance) -> ir::FunctionId {
    ir::FunctionId(ir::fingerprint(instance))
}

/// The id of a module constant, a module variable, a resource, an override or a static field.
pub fn global_id(def: DefId) -> ir::GlobalId {
    ir::GlobalId(ir::fingerprint(&def))
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lowered {
    pub function: Arc<ir::Function>,
    pub uses: Uses,
    /// What gives the length and the contents of the array that a kernel function makes.
    start: Option<Arc<ir::Function>>,
}

/// What lowered code needs from the rest of its program.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Uses {
    /// Each with its first call.
    pub functions: OrderedMap<FunctionRef, Span>,
    pub globals: OrderedSet<DefId>,
    /// Other instances whose code is written into this one: field initializers, defaults and callbacks.
    pub inlined: OrderedSet<Instance>,
    pub claims: Vec<Claim>,
    pub diagnostics: Vec<Diagnostic>,
    /// Where code could not be lowered, though no error is known there.
    pub unexplained: Option<Span>,
}

/// Something that is allowed only if certain writes never happen, which takes the whole program to tell.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// A derived value stands for its base.
    BaseView { at: Span, derived: StructTy, base: StructTy },
    /// The code at `predicate` tests the elements of a kernel function's array.
    Predicate { predicate: Span, method: &'static str },
}

static LOWERED: Query<FunctionRef, Lowered> = Query::new("lowered", |db, it| function::lower(db, &it.key));

pub fn lowered<'db>(db: &'db Database, function: &FunctionRef) -> &'db Lowered {
    LOWERED.get(db, function)
}

/// The function with this id, if it has been lowered.
pub fn function_with_id(db: &Database, id: ir::FunctionId) -> Option<&FunctionRef> {
    LOWERED.key(db, &id)
}
